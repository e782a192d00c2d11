//! A slow, literal reading of Bayonet's rule book, one square at a time.
//!
//! It shares no logic with the generator, and a property test holds the two against each other.

#![cfg(not(target_os = "cuda"))]

use super::Bayonet;
use super::position::{Kind, Phase, Position};
use super::rules::{EdgeCapture, HOME_RANKS};
use crate::base::text;
use crate::board::explanation::{Citation, Permit, cite, refuse};
use crate::board::{Intent, Outcome, Player, Reason, Square, Word};

/// A piece where it stands. It is shown as `the white soldier on c2`.
#[derive(Clone, Copy)]
struct Man {
    square: Square,
    player: Player,
    kind: Kind,
}

impl std::fmt::Display for Man {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the {} on {}", self.kind.piece(self.player), self.square)
    }
}

struct Board<'a, W> {
    game: &'a Bayonet<W>,
    position: &'a Position<W>,
}

/// Who makes a turn's compulsory move.
fn mover<W>(game: &Bayonet<W>) -> &'static str {
    if game.extra_move { "soldier" } else { "fighter" }
}

pub(super) fn judge<W: Word>(
    game: &Bayonet<W>,
    position: &Position<W>,
    intent: Intent,
) -> Result<Permit, Citation> {
    let (board, player) = (Board { game, position }, position.player);
    match (position.phase, intent) {
        (Phase::Place, Intent::Place(square)) => board.place(square),
        (Phase::Place, _) => {
            refuse!("B4", "the placement is not over: {player} must place a piece")
        }
        (_, Intent::Place(_) | Intent::Sacrifice(_)) => {
            refuse!("B4", "all pieces have been placed")
        }
        (phase, Intent::Pair(from, to)) => match (phase, board.man(from)) {
            (_, None) => refuse!("B5", "there is no piece on {from}"),
            (Phase::After, Some(man)) if man.kind == Kind::Captive => board.step(man, to),
            (_, Some(man)) if man.kind == Kind::Captive => {
                refuse!("B5", "{player} must move a {} before {man} may be stepped", mover(game))
            }
            (_, Some(man)) if man.player != player => {
                refuse!("B5", "it is {player}'s turn, and {man} is not its fighter")
            }
            (Phase::Move, Some(man)) if man.kind == Kind::Freed && game.extra_move => {
                refuse!("B5", "with freed_move=extra, {player} must move a soldier before {man}")
            }
            (_, Some(man)) if man.kind == Kind::Freed && game.extra_move => board.slide(man, to),
            (Phase::After, Some(man)) => {
                refuse!("B5", "{man} may not move: {player} has made this turn's one move")
            }
            (_, Some(man)) => board.slide(man, to),
        },
        (Phase::Move, _) => refuse!("B5", "{player} must first move a {}", mover(game)),
        (Phase::After, Intent::Free) => board.free(),
        (Phase::After, Intent::End) => {
            Ok(cite!("B5", "{player} declines the rest of the turn").into())
        }
    }
}

impl<W: Word> Board<'_, W> {
    fn man(&self, square: Square) -> Option<Man> {
        self.position.at(self.game.size, square).map(|(player, kind)| Man { square, player, kind })
    }

    fn men(&self, player: Player, kind: Kind) -> impl Iterator<Item = Man> {
        let men = self.game.size.squares().filter_map(|square| self.man(square));
        men.filter(move |man| man.player == player && man.kind == kind)
    }

    fn neighbours(&self, square: Square) -> impl Iterator<Item = Man> {
        self.game.size.adjacent(square).filter_map(|square| self.man(square))
    }

    /// B2
    fn in_camp(&self, player: Player, square: Square) -> bool {
        player.view(self.game.size, square).rank < self.game.camp
    }

    fn guard(&self, player: Player) -> Option<Man> {
        self.men(player, Kind::Soldier).find(|soldier| self.in_camp(player, soldier.square))
    }

    /// B4
    fn place(&self, square: Square) -> Result<Permit, Citation> {
        let player = self.position.player;
        if player.view(self.game.size, square).rank >= 2 {
            refuse!("B4", "{player} places on its two nearest ranks, and {square} is not on them");
        } else if let Some(man) = self.man(square) {
            refuse!("B4", "{player} places on an empty square, and there is {man}");
        }
        let piece = match self.men(player, Kind::Soldier).count() {
            6 => format!("the {} captive", player.opponent().name()),
            _ => "a soldier".into(),
        };
        Ok(cite!("B4", "{player} places {piece} on {square}").into())
    }

    /// B6 to B8
    fn slide(&self, mover: Man, to: Square) -> Result<Permit, Citation> {
        let (files, ranks) = mover.square.toward(to);
        if (files == 0) == (ranks == 0) {
            refuse!("B6", "{mover} cannot reach {to}: a fighter slides along a rank or file");
        }
        let (direction, length) = ((files.signum(), ranks.signum()), files.abs() + ranks.abs());
        let (mut previous, mut crosses) = (mover.square, false);
        for square in self.game.size.ray(mover.square, direction, length) {
            crosses =
                Player::BOTH.iter().any(|&p| self.in_camp(p, previous) != self.in_camp(p, square));
            if crosses && previous != mover.square {
                refuse!(
                    "B7",
                    "{mover} cannot reach {to}: its slide stops at the wire, on {previous}"
                );
            } else if crosses && length > 1 {
                refuse!(
                    "B7",
                    "{mover} cannot reach {to}: it crosses the wire by one square only, to {square}"
                );
            } else if let Some(obstacle) = self.man(square) {
                refuse!("B6", "{mover} cannot reach {to}: {obstacle} is in the way");
            }
            previous = square;
        }
        let victims: Vec<Man> =
            self.neighbours(to).filter(|&man| self.is_taken(mover, to, man)).collect();
        let (rule, verb) = if crosses { ("B7", "crosses the wire") } else { ("B6", "moves") };
        let citation = if victims.is_empty() {
            cite!(rule, "{mover} {verb} to {to}")
        } else {
            cite!("B8", "{mover} {verb} to {to} and captures {}", text::list(&victims, "and"))
        };
        Ok(Permit { removed: victims.iter().map(|man| man.square).collect(), ..citation.into() })
    }

    /// B8: whether a piece adjacent to `to` is removed when the mover arrives there.
    fn is_taken(&self, mover: Man, to: Square, man: Man) -> bool {
        let size = self.game.size;
        let sheltered = man.kind == Kind::Captive && self.in_camp(mover.player, man.square);
        let on_side = man.square.file == 0 || man.square.file == size.files - 1;
        let on_end = man.square.rank == 0 || man.square.rank == size.ranks - 1;
        let on_edge = match self.game.edge_capture {
            EdgeCapture::Edge => on_side || on_end,
            EdgeCapture::Corner => on_side && on_end,
            EdgeCapture::Home => {
                on_side || on_end || man.player.view(size, man.square).rank < HOME_RANKS
            }
        };
        let far_side = size.shift(man.square, to.toward(man.square));
        let helps = |other: Man| {
            let is_fighter = other.player == mover.player && other.kind != Kind::Captive;
            is_fighter
                && other.square != mover.square
                && (on_edge || Some(other.square) == far_side)
        };
        man.player != mover.player && !sheltered && self.neighbours(man.square).any(helps)
    }

    /// B9, B10
    fn step(&self, captive: Man, to: Square) -> Result<Permit, Citation> {
        let (player, captor) = (self.position.player, captive.player.opponent());
        let rule = if player == captor { "B9" } else { "B10" };
        match self.guard(captor) {
            None if player == captor => {
                refuse!(rule, "{player} may not step {captive}: no soldier guards its camp")
            }
            Some(guard) if player != captor => {
                refuse!(rule, "{player} may not step {captive}: {guard} guards {captor}'s camp")
            }
            _ => {}
        }
        let leaves_camp = self.in_camp(captor, captive.square) && !self.in_camp(captor, to);
        if !self.game.size.adjacent(captive.square).any(|square| square == to) {
            refuse!(rule, "{captive} cannot reach {to}: a step is one square along a rank or file");
        } else if let Some(obstacle) = self.man(to) {
            refuse!(rule, "{captive} cannot reach {to}: {obstacle} is in the way");
        } else if player == captor && leaves_camp && !self.game.expendable {
            refuse!(rule, "{player} may not step {captive} out of its camp, to {to}");
        }
        Ok(cite!(rule, "{player} steps {captive} to {to}").into())
    }

    /// B11, B12
    fn free(&self) -> Result<Permit, Citation> {
        let player = self.position.player;
        let Some(captive) = self.men(player, Kind::Captive).next() else {
            refuse!("B11", "{player} has no captive to free")
        };
        let is_rescuer = |man: &Man| man.player == player && man.kind == Kind::Soldier;
        let Some(rescuer) = self.neighbours(captive.square).find(is_rescuer) else {
            refuse!("B11", "no {} soldier is adjacent to {captive}", player.name())
        };
        let moves = self.game.escape_turns;
        Ok(cite!("B11", "{rescuer} frees {captive}, and {player}'s clock starts at {moves}").into())
    }
}

pub(super) fn outcome<W: Word>(
    game: &Bayonet<W>,
    position: &Position<W>,
    outcome: Outcome,
) -> Citation {
    let board = Board { game, position };
    let loser = outcome.winner.map_or(position.player, Player::opponent);
    let freed = |player| text::list(board.men(player, Kind::Freed), "and");
    match outcome.reason {
        Reason::Escaped => cite!("B13", "{} has reached his home rank", freed(loser.opponent())),
        Reason::PrisonerCaptured => cite!("B14", "the {} prisoner has been captured", loser.name()),
        Reason::SoldiersCaptured => cite!("B15", "{loser} has no fighter left"),
        Reason::OutOfTime => {
            cite!("B16", "{loser}'s clock has run out, and {} is not home", freed(loser))
        }
        Reason::TurnLimit => cite!("B18", "the turn limit of {} has been reached", game.turn_limit),
        _ => cite!("B17", "none of {loser}'s {}s can move", mover(game)),
    }
}
