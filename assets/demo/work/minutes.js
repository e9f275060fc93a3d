import { countWords } from "./words.js";

const WORDS_A_MINUTE = 200;

export function minutes(text) {
  return Math.round(countWords(text) / WORDS_A_MINUTE);
}
