// Bayonet, straight from docs/rules/bayonet.md, with no thought for speed.

const {
  ROW, STRAIGHT,
  file, rank, name, squaresIn, other, sideOf, letterOf, loses, find, readBoard, writeBoard, shift,
} = require("./board.js");

module.exports = (rules) => {
  const [files, ranks, camp] = [rules.files, rules.ranks, rules.camp].map(Number);
  const expendable = rules.captive === "expendable";
  const extraMove = rules.freed_move === "extra";

  const onBoard = (at) => at >= 0 && file(at) < files && rank(at) < ranks;
  const depth = (side, at) => (side === "w" ? rank(at) : ranks - 1 - rank(at));
  const inCamp = (side, at) => depth(side, at) < camp;
  const crossesWire = (from, to) => ["w", "b"].some((side) => inCamp(side, from) !== inCamp(side, to));
  const pieces = ({ board }, side, capitals) => find(board, ...letterOf(side, capitals));
  const guarded = (p, side) => pieces(p, side, "S").some((at) => inCamp(side, at));
  const isEmpty = (p, at) => onBoard(at) && !p.board.has(at);

  function placements(p) {
    const all = Array.from({ length: ranks * ROW }, (_, at) => at);
    return all.filter((at) => isEmpty(p, at) && depth(p.side, at) < 2).map((at) => `@${name(at)}`);
  }

  function moves(p, movers = extraMove ? "S" : "SF") {
    const found = [];
    for (const from of pieces(p, p.side, movers)) {
      for (const step of STRAIGHT) {
        for (let to = from + step; isEmpty(p, to); to += step) {
          const crossing = crossesWire(to - step, to);
          if (!crossing || to === from + step) found.push(`${name(from)}-${name(to)}`);
          if (crossing) break;
        }
      }
    }
    return found;
  }

  function extras(p) {
    const [us, them] = [p.side, other(p.side)];
    const steps = (from, allowed) =>
      STRAIGHT.map((step) => from + step)
        .filter((to) => isEmpty(p, to) && allowed(to))
        .map((to) => `${name(from)}-${name(to)}`);
    const found = extraMove ? moves(p, "F") : [];
    for (const held of pieces(p, them, "P")) {
      const staysIn = (to) => expendable || !inCamp(us, held) || inCamp(us, to);
      if (guarded(p, us)) found.push(...steps(held, staysIn));
    }
    for (const ours of pieces(p, us, "P")) {
      if (!guarded(p, them)) found.push(...steps(ours, () => true));
      if (STRAIGHT.some((step) => pieces(p, us, "S").includes(ours + step))) found.push("free");
    }
    return found;
  }

  function victims(p, to) {
    const helps = (at) => at !== to && pieces(p, p.side, "SF").includes(at);
    const isCaught = (at) => {
      if (p.board.get(at).toUpperCase() === "P" && inCamp(p.side, at)) return false;
      const sides = STRAIGHT.filter((step) => !onBoard(at + step)).length;
      const nearHome = rules.edge_capture === "home" && depth(other(p.side), at) < 4;
      const exposed = nearHome || sides >= (rules.edge_capture === "corner" ? 2 : 1);
      return helps(2 * at - to) || (exposed && STRAIGHT.some((step) => helps(at + step)));
    };
    const around = STRAIGHT.map((step) => to + step);
    return around.filter((at) => sideOf(p.board.get(at)) === other(p.side) && isCaught(at));
  }

  // B13 to B16
  function decision(p, hasEnded = true) {
    const lostPrisoner = (side) => (expendable ? p.clocks[side] === "x" : !pieces(p, side, "PF").length);
    const defeats = {
      escaped: (side) => pieces(p, other(side), "F").some((at) => depth(other(side), at) === 0),
      prisoner_captured: lostPrisoner,
      soldiers_captured: (side) => !pieces(p, side, "SF").length,
      out_of_time: (side) => p.clocks[side] === "0" && (!extraMove || hasEnded),
    };
    for (const [reason, isDefeated] of Object.entries(defeats)) {
      const loser = ["w", "b"].find(isDefeated);
      if (loser) return loses(loser, reason);
    }
    return null;
  }

  function place(p, at) {
    const isCaptive = pieces(p, p.side, "S").length === 6;
    p.board.set(at, isCaptive ? letterOf(other(p.side), "P") : letterOf(p.side, "S"));
    if (!isCaptive) return p;
    return { ...p, side: other(p.side), phase: p.side === "w" ? "place" : "move" };
  }

  function move(p, from, to) {
    shift(p.board, from, to);
    if (p.phase === "move" && pieces(p, p.side, "F").length) p.clocks[p.side] = String(p.clocks[p.side] - 1);
    for (const at of victims(p, to)) {
      if (p.board.get(at).toUpperCase() === "F") p.clocks[other(p.side)] = expendable ? "x" : "-";
      p.board.delete(at);
    }
  }

  const read = ([board, side, phase, w, b, turns]) =>
    ({ board: readBoard(board), side, phase, clocks: { w, b }, turns: Number(turns) });

  return {
    read,
    start: () => read(["", "w", "place", "-", "-", 0]),
    write: (p) => [writeBoard(p.board, files, ranks), p.side, p.phase, p.clocks.w, p.clocks.b, p.turns].join(" "),

    actions(p) {
      if (p.phase === "place") return placements(p);
      return p.phase === "move" ? moves(p) : [...extras(p), "end"];
    },

    play(before, action) {
      const p = { ...before, board: new Map(before.board), clocks: { ...before.clocks } };
      const [from, to] = squaresIn(action);
      const endTurn = () => ({ ...p, side: other(p.side), phase: "move", turns: p.turns + 1 });
      if (p.phase === "place") return place(p, from);
      if (p.phase === "move") {
        move(p, from, to);
      } else if (action === "free") {
        p.board.set(pieces(p, p.side, "P")[0], letterOf(p.side, "F"));
        p.clocks[p.side] = rules.escape_turns;
      } else {
        if (pieces(p, p.side, "F").includes(from)) move(p, from, to);
        else if (action !== "end") shift(p.board, from, to);
        return endTurn();
      }
      return decision(p, false) || !extras(p).length ? endTurn() : { ...p, phase: "after" };
    },

    outcome(p) {
      if (p.phase !== "move") return null;
      if (decision(p)) return decision(p);
      if (!moves(p).length) return loses(p.side, "no_moves");
      return rules.turn_limit > 0 && p.turns >= rules.turn_limit ? "none turn_limit" : null;
    },
  };
};
