// Manevar, straight from docs/rules/manevar.md, with no thought for speed.

const {
  ROW, STRAIGHT, DIAGONAL,
  file, rank, name, squaresIn, other, sideOf, letterOf, loses, find, readBoard, writeBoard, shift,
} = require("./board.js");

const ARMY = ["BQNAHHKHHANQB", "BQNAHHHHHANQB", "P3P1P1P3P", "1P1P1P1P1P1P1"];
const GROUPS = { K: "foot", H: "foot", P: "foot", N: "horse", Q: "horse", A: "bow", B: "bow" };

const onBoard = (at) => at >= 0 && file(at) < 13 && rank(at) < 12;
const forward = (side) => (side === "w" ? ROW : -ROW);
const kind = (p, at) => p.board.get(at)?.toUpperCase();
const owner = (p, at) => sideOf(p.board.get(at));
const isHeavy = (p, at) => ["K", "H"].includes(kind(p, at));
const shoots = (p, at) => GROUPS[kind(p, at)] === "bow";
const army = (p, side) => [...p.board.keys()].filter((at) => owner(p, at) === side);
const leader = (p, side) => find(p.board, letterOf(side, "K"))[0];

// A path is the squares that a piece passes, and then the one that it reaches.
function lines(from, steps, min, max) {
  const paths = [];
  for (const step of steps) {
    const path = [];
    while (path.length < max && onBoard(from + (path.length + 1) * step)) {
      if (path.push(from + (path.length + 1) * step) >= min) paths.push([...path]);
    }
  }
  return paths;
}

function bends(from, length) {
  const turns = (path) => (file(path[0]) === file(from) ? [1, -1] : [ROW, -ROW]);
  const bent = (path) => turns(path).map((turn) => [...path, path.at(-1) + turn]);
  return lines(from, STRAIGHT, length, length).flatMap(bent).filter((path) => onBoard(path.at(-1)));
}

function paths(p, from) {
  const ahead = forward(owner(p, from));
  switch (kind(p, from)) {
    case "K": return lines(from, STRAIGHT, 1, 1);
    case "H": return [...lines(from, [ahead], 1, 2), ...lines(from, [1, -1], 1, 1)];
    case "N": return [...lines(from, STRAIGHT, 2, 4), ...bends(from, 2), ...bends(from, 3)];
    case "Q": return [...lines(from, STRAIGHT, 2, 8), ...lines(from, DIAGONAL, 1, 4)];
    case "B": return [...lines(from, DIAGONAL, 1, 12), ...lines(from, STRAIGHT, 1, 1)];
    default: return [...lines(from, STRAIGHT, 1, 2), ...lines(from, [ahead + 1, ahead - 1], 1, 1)];
  }
}

function isEngaged(p, at) {
  const backToBack = (step) => kind(p, at) + kind(p, at + step) === "HH" && step === -forward(owner(p, at));
  const locks = (step) => isHeavy(p, at + step) && owner(p, at + step) !== owner(p, at) && !backToBack(step);
  return isHeavy(p, at) && STRAIGHT.some(locks);
}

const payers = (p, target) =>
  STRAIGHT.map((step) => target + step).filter((at) => owner(p, at) === p.side && !shoots(p, at));

module.exports = (rules) => {
  const isClear = (p, way) => way.every((at) => !p.board.has(at));

  function range(p, from) {
    const all = kind(p, from) === "A" ? lines(from, STRAIGHT, 2, 4) : lines(from, DIAGONAL, 1, 2);
    const flies = (path) => rules.arrows === "over" || isClear(p, path.slice(0, -1));
    return all.filter(flies).map((path) => path.at(-1));
  }

  const covered = (p, side) => army(p, side).filter((at) => shoots(p, at)).flatMap((at) => range(p, at));

  // M14: whether a capture of the piece on `to` has to be paid for.
  const hasPrice = (p, from, to) =>
    isHeavy(p, to) && !isEngaged(p, to) && (kind(p, from) !== "N" || rules.charge === "engaged");

  function mayCapture(p, from, path) {
    const [mover, to] = [kind(p, from), path.at(-1)];
    const isStraight = STRAIGHT.includes(path[0] - from);
    if (shoots(p, from) || (mover === "H" && path.length === 2)) return false;
    if (mover === "Q" && kind(p, to) === "N" && isStraight) return false;
    if (isHeavy(p, to) && (isHeavy(p, from) || (mover === "N" && path.length < 4))) return false;
    if (mover === "P" && rules.sacrifice === "cavalry") return !hasPrice(p, from, to);
    return !hasPrice(p, from, to) || payers(p, to).some((at) => at !== from);
  }

  // The moves and captures of one piece.
  function deeds(p, from) {
    if (isEngaged(p, from)) return [];
    const [mover, found] = [kind(p, from), []];
    const barred = isHeavy(p, from) ? covered(p, other(p.side)) : [];
    for (const path of paths(p, from)) {
      const to = path.at(-1);
      const way = path.slice(0, mover === "N" && rules.cavalry_path === "first" ? 1 : -1);
      if ((mover !== "B" && !isClear(p, way)) || path.some((at) => barred.includes(at))) continue;
      if (!p.board.has(to)) {
        if (mover !== "N" || path.length < 4) found.push(`${name(from)}-${name(to)}`);
      } else if (owner(p, to) !== p.side && mayCapture(p, from, path)) {
        found.push(`${name(from)}x${name(to)}`);
      }
    }
    return found;
  }

  function shots(p, from) {
    const isTarget = (at) => owner(p, at) === other(p.side) && !isHeavy(p, at);
    return shoots(p, from) ? range(p, from).filter(isTarget).map((to) => `${name(from)}:${name(to)}`) : [];
  }

  // Every action but `end`.
  function options(p) {
    const [ours, named] = [army(p, p.side), squaresIn(p.progress)];
    if (p.progress === "-") return ours.flatMap((at) => [...deeds(p, at), ...shots(p, at)]);
    if (p.progress === "captured") return ours.flatMap((at) => shots(p, at));
    if (p.progress.startsWith("owes")) return payers(p, named[0]).map((at) => `sac@${name(at)}`);
    const groups = (squares) => new Set(squares.map((at) => GROUPS[kind(p, at)])).size;
    const mayMove = (at) => !named.includes(at) && (named.length === 1 || groups([...named, at]) === 3);
    return ours.filter(mayMove).flatMap((at) => deeds(p, at)).filter((action) => action.includes("-"));
  }

  const actions = (p) => [...options(p), ...(/^(moved|captured)/.test(p.progress) ? ["end"] : [])];

  function play(before, action) {
    const p = { ...before, board: new Map(before.board) };
    const [from, to] = squaresIn(action);
    const endTurn = () => ({ ...p, side: other(p.side), progress: "-", turns: p.turns + 1 });
    if (action === "end") return endTurn();
    if (action.includes(":")) {
      p.board.delete(to);
      return endTurn();
    } else if (action.startsWith("sac")) {
      p.board.delete(from);
      p.progress = "captured";
    } else if (action.includes("x")) {
      shift(p.board, from, to);
      if (kind(before, to) === "K") return endTurn();
      p.progress = hasPrice(before, from, to) ? `owes:${name(to)}` : "captured";
    } else {
      shift(p.board, from, to);
      const moved = [...squaresIn(p.progress), to].sort((a, b) => a - b);
      if (moved.length === 3) return endTurn();
      p.progress = `moved:${moved.map(name)}`;
    }
    return options(p).length ? p : endTurn();
  }

  function isThreatened(p, side) {
    const [theirTurn, target] = [{ ...p, side: other(side) }, `x${name(leader(p, side))}`];
    const attackers = army(p, other(side)).filter((at) => !shoots(p, at) && !isHeavy(p, at));
    return attackers.some((at) => deeds(theirTurn, at).some((action) => action.endsWith(target)));
  }

  // M21: tries every turn, the shortest first.
  function canEscape(start) {
    const { side } = start;
    if (rules.mate === "leader") {
      return deeds(start, leader(start, side)).some((action) => !isThreatened(play(start, action), side));
    }
    const isSafe = (p) => leader(p, other(side)) === undefined || !isThreatened(p, side);
    const escapes = (p, left) => {
      if (p.side !== side) return isSafe(p);
      return left > 0 ? actions(p).some((action) => escapes(play(p, action), left - 1)) : false;
    };
    return escapes(start, 2) || escapes(start, 3);
  }

  const read = ([board, side, progress, turns]) =>
    ({ board: readBoard(board), side, progress, turns: Number(turns) });

  return {
    read,
    actions,
    play,
    start() {
      const rows = [...ARMY.map((row) => row.toLowerCase()), 13, 13, 13, 13, ...[...ARMY].reverse()];
      return read([rows.join("/"), "w", "-", 0]);
    },
    write: (p) => [writeBoard(p.board, 13, 12), p.side, p.progress, p.turns].join(" "),

    outcome(p) {
      if (p.progress !== "-") return null;
      const fallen = ["w", "b"].find((side) => leader(p, side) === undefined);
      if (fallen) return loses(fallen, "leader_captured");
      if (p.board.size === 2) return "none bare_leaders";
      if (rules.mate !== "off" && isThreatened(p, p.side) && !canEscape(p)) return loses(p.side, "checkmate");
      if (!options(p).length) return loses(p.side, "no_moves");
      return rules.turn_limit > 0 && p.turns >= rules.turn_limit ? "none turn_limit" : null;
    },
  };
};
