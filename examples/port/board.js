// Squares and boards. A square is a number, and a board is a Map from squares to letters.
// A side is "w" or "b".

const ROW = 32; // Wide enough that no step off one side of a board comes back on the other.
const STRAIGHT = [ROW, 1, -ROW, -1];
const DIAGONAL = [ROW + 1, ROW - 1, -ROW + 1, -ROW - 1];

const file = (square) => square % ROW;
const rank = (square) => Math.floor(square / ROW);
const name = (square) => String.fromCharCode(97 + file(square)) + (rank(square) + 1);
const squaresIn = (text) =>
  [...text.matchAll(/([a-m])(\d+)/g)].map(([, f, r]) => (r - 1) * ROW + f.charCodeAt(0) - 97);

const other = (side) => (side === "w" ? "b" : "w");
const sideOf = (letter) => letter && (letter < "a" ? "w" : "b");
const letterOf = (side, capital) => (side === "w" ? capital : capital.toLowerCase());
const loses = (side, reason) => `${side === "w" ? "black" : "white"} ${reason}`;
const find = (board, ...letters) => [...board.keys()].filter((at) => letters.includes(board.get(at)));

function readBoard(text) {
  const board = new Map();
  for (const [index, row] of text.split("/").reverse().entries()) {
    const cells = row.replace(/\d+/g, (run) => ".".repeat(run));
    [...cells].forEach((letter, f) => letter !== "." && board.set(index * ROW + f, letter));
  }
  return board;
}

function writeBoard(board, files, ranks) {
  const row = (r) => Array.from({ length: files }, (_, f) => board.get(r * ROW + f) ?? ".").join("");
  const rows = Array.from({ length: ranks }, (_, r) => row(r)).reverse();
  return rows.join("/").replace(/\.+/g, (run) => run.length);
}

function shift(board, from, to) {
  board.set(to, board.get(from));
  board.delete(from);
}

module.exports = {
  ROW, STRAIGHT, DIAGONAL,
  file, rank, name, squaresIn, other, sideOf, letterOf, loses, find, readBoard, writeBoard, shift,
};
