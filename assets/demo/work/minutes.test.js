import assert from "node:assert/strict";
import test from "node:test";
import { minutes } from "./minutes.js";

test("400 words take two minutes", () => assert.equal(minutes("word ".repeat(400)), 2));
test("a started minute counts", () => assert.equal(minutes("word ".repeat(201)), 2));
