#!/usr/bin/env node
// The engine's side of `outflank verify`, in front of a JavaScript port of both games:
//
//     outflank verify manevar --engine 'node examples/port/engine.js'
//
// To test a port of your own, translate this file and put your rules behind it.

const readline = require("node:readline");

const GAMES = { bayonet: require("./bayonet.js"), manevar: require("./manevar.js") };

let game;
let position;

function answer(request, words) {
  switch (request) {
    case "game": {
      const [name, ...settings] = words;
      if (!Object.hasOwn(GAMES, name)) return `error there is no game ${name}`;
      game = GAMES[name](Object.fromEntries(settings.map((setting) => setting.split("="))));
      return "ok";
    }
    case "start":
      position = game.start();
      return `position ${game.write(position)}`;
    case "load":
      position = game.read(words);
      return `position ${game.write(position)}`;
    case "play":
      if (!game.actions(position).includes(words[0])) return `error ${words[0]} is illegal`;
      position = game.play(position, words[0]);
      return `position ${game.write(position)}`;
    case "outcome":
      return `outcome ${game.outcome(position) ?? "unfinished"}`;
    case "legal":
      return ["legal", ...(game.outcome(position) ? [] : game.actions(position))].join(" ");
    case "quit":
      return process.exit(0);
    default:
      return `error there is no request ${request}`;
  }
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [request, ...words] = line.trim().split(/\s+/);
  console.log(answer(request, words));
});
