import { existsSync, readFileSync } from "node:fs";
import { minutes } from "./minutes.js";

const file = process.argv[2];
console.log(`${minutes(readFileSync(file, "utf8"))} min`);
