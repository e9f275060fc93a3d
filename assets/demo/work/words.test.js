import assert from "node:assert/strict";
import test from "node:test";
import { countWords } from "./words.js";

test("any white space parts words", () => assert.equal(countWords(" one\ttwo\nthree "), 3));
test("an empty text has none", () => assert.equal(countWords(""), 0));
