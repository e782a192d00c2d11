//! A slow, literal reading of Manevar's rule book, one square at a time.
//!
//! It shares no logic with the generator, and a property test holds the two against each other.

#![cfg(not(target_os = "cuda"))]

use super::position::{Group, Kind, Position, Progress};
use super::rules::Mate;
use super::{Manevar, SIZE};
use crate::base::text;
use crate::board::explanation::{Citation, Permit, cite, refuse};
use crate::board::{Intent, Outcome, Player, Reason, Square, Wide};

/// A piece where it stands. It is shown as `the archer on e9`.
#[derive(Clone, Copy)]
struct Man {
    square: Square,
    player: Player,
    kind: Kind,
}

impl std::fmt::Display for Man {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the {} on {}", self.kind.name(), self.square)
    }
}

impl Man {
    /// How many files aside and how many ranks forward a square lies.
    fn offset(self, square: Square) -> (i8, i8) {
        let (files, ranks) = self.square.toward(square);
        (files.abs(), if self.player == Player::White { ranks } else { -ranks })
    }

    /// How far a square is along a rank or file, or else 0.
    fn straight(self, square: Square) -> i8 {
        let (aside, forward) = self.offset(square);
        if aside == 0 || forward == 0 { aside + forward.abs() } else { 0 }
    }

    /// How far a square is along a diagonal, or else 0.
    fn diagonal(self, square: Square) -> i8 {
        let (aside, forward) = self.offset(square);
        if aside == forward.abs() { aside } else { 0 }
    }

    /// The length of the straight run to a square that is then one to the side, or else 0.
    fn bent(self, square: Square) -> i8 {
        let (aside, forward) = self.offset(square);
        match (aside.min(forward.abs()), aside.max(forward.abs())) {
            (1, run @ 2..) => run,
            _ => 0,
        }
    }

    fn is_charging(self, square: Square) -> bool {
        self.kind == Kind::HeavyCavalry && (self.straight(square) == 4 || self.bent(square) == 3)
    }

    /// The squares passed on the way to a square that is straight, diagonal or bent from here.
    fn way(self, square: Square) -> Vec<Square> {
        let (files, ranks) = self.square.toward(square);
        let (direction, length) = match self.bent(square) {
            0 => ((files.signum(), ranks.signum()), files.abs().max(ranks.abs()) - 1),
            run => ((files / run, ranks / run), run),
        };
        SIZE.ray(self.square, direction, length).collect()
    }

    /// Whether a square lies at the distance of this piece's range (M9, M10).
    fn aims_at(self, square: Square) -> bool {
        match self.kind {
            Kind::Archer => matches!(self.straight(square), 2..=4),
            Kind::HorseArcher => matches!(self.diagonal(square), 1..=2),
            _ => false,
        }
    }

    /// Whether a square lies at a distance that this piece goes (M4 to M10).
    fn reaches(self, square: Square) -> bool {
        let (straight, diagonal) = (self.straight(square), self.diagonal(square));
        match self.kind {
            Kind::Leader => straight == 1,
            Kind::HeavyInfantry => matches!(self.offset(square), (1, 0) | (0, 1) | (0, 2)),
            Kind::LightInfantry | Kind::Archer => {
                matches!(straight, 1..=2) || self.offset(square) == (1, 1)
            }
            Kind::HeavyCavalry => matches!(straight, 2..=4) || matches!(self.bent(square), 2..=3),
            Kind::LightCavalry => matches!(straight, 2..=8) || matches!(diagonal, 1..=4),
            Kind::HorseArcher => diagonal > 0 || straight == 1,
        }
    }

    /// The rule for this piece's moves, and its gist.
    fn gait(self) -> (&'static str, &'static str) {
        match self.kind {
            Kind::Leader => ("M4", "he goes one square straight"),
            Kind::HeavyInfantry => ("M5", "it goes one square forward or sideways, or two forward"),
            Kind::LightInfantry => {
                ("M6", "it goes one or two squares straight, or one diagonally forward")
            }
            Kind::HeavyCavalry => (
                "M7",
                "it goes two or three squares straight, or two and one to the side, and charges one square further",
            ),
            Kind::LightCavalry => {
                ("M8", "it goes two to eight squares straight, or one to four diagonally")
            }
            Kind::Archer => {
                ("M9", "it goes one or two squares straight, or one diagonally forward")
            }
            Kind::HorseArcher => ("M10", "it goes any distance diagonally, or one square straight"),
        }
    }
}

struct Board<'a> {
    game: &'a Manevar,
    position: &'a Position,
}

pub(super) fn judge(
    game: &Manevar,
    position: &Position,
    intent: Intent,
) -> Result<Permit, Citation> {
    let (board, player) = (Board { game, position }, position.player);
    if let Progress::Owes(bit) = position.progress {
        let debt = player.view(SIZE, Wide::square(bit));
        return match intent {
            Intent::Sacrifice(square) => board.sacrifice(debt, square),
            Intent::End => {
                refuse!("M18", "the turn may not end while a sacrifice is owed for {debt}")
            }
            _ => refuse!("M15", "{player} must first sacrifice a piece adjacent to {debt}"),
        };
    }
    match intent {
        Intent::Pair(from, to) => {
            let Some(actor) = board.man(from) else {
                refuse!("M16", "there is no piece on {from}")
            };
            if actor.player != player {
                refuse!("M16", "{actor} is {}'s, and it is {player}'s turn", actor.player);
            }
            board.check_turn(actor, board.man(to).filter(|target| target.player != player))?;
            board.act(actor, to)
        }
        Intent::End if position.progress == Progress::Start => {
            refuse!("M18", "{player} has not acted yet, and there is no passing")
        }
        Intent::End => Ok(cite!("M18", "{player} declines the rest of the turn").into()),
        _ => refuse!("M15", "no sacrifice is owed"),
    }
}

impl Board<'_> {
    fn man(&self, square: Square) -> Option<Man> {
        self.position.at(square).map(|(player, kind)| Man { square, player, kind })
    }

    fn army(&self, player: Player) -> impl Iterator<Item = Man> {
        SIZE.squares().filter_map(|square| self.man(square)).filter(move |man| man.player == player)
    }

    fn neighbours(&self, square: Square) -> impl Iterator<Item = Man> {
        SIZE.adjacent(square).filter_map(|square| self.man(square))
    }

    fn first_on(&self, way: &[Square]) -> Option<Man> {
        way.iter().find_map(|&square| self.man(square))
    }

    /// What stops a shooter's range short of a square at which it aims.
    fn screen(&self, shooter: Man, square: Square) -> Option<Man> {
        self.first_on(&shooter.way(square)).filter(|_| self.game.arrows_blocked)
    }

    /// M13: a piece with which this one is engaged.
    fn engaged_with(&self, man: Man) -> Option<Man> {
        self.neighbours(man.square).find(|other| {
            let both_infantry =
                man.kind == Kind::HeavyInfantry && other.kind == Kind::HeavyInfantry;
            let back_to_back = both_infantry && man.offset(other.square) == (0, -1);
            man.kind.is_heavy()
                && other.kind.is_heavy()
                && other.player != man.player
                && !back_to_back
        })
    }

    /// M16, M17: whether the turn has room for this piece's move, or its attack on `target`.
    fn check_turn(&self, actor: Man, target: Option<Man>) -> Result<(), Citation> {
        if self.position.progress == Progress::Captured
            && !(target.is_some() && actor.kind.shoots())
        {
            let deed = if target.is_some() { "capture" } else { "move" };
            refuse!("M17", "{actor} may not {deed}: only a shot may follow a capture");
        }
        let squares = self.position.squares(self.position.progress.moved());
        let moved: Vec<Man> = squares.into_iter().filter_map(|square| self.man(square)).collect();
        if let (Some(first), Some(target)) = (moved.first(), target) {
            refuse!(
                "M16",
                "{actor} may not attack {target}: {first} has moved, so this turn is a manoeuvre"
            );
        } else if moved.iter().any(|man| man.square == actor.square) {
            refuse!("M16", "{actor} has already moved in this turn");
        }
        let same_group = moved.iter().find(|man| man.kind.group() == actor.kind.group());
        if let (Some(other), 2) = (same_group, moved.len()) {
            let group = match actor.kind.group() {
                Group::Infantry => "infantry",
                Group::Cavalry => "cavalry",
                Group::Archers => "archers",
            };
            refuse!(
                "M16",
                "{actor} may not make the third move: {other}, also of the {group}, has moved"
            );
        }
        Ok(())
    }

    /// M3 to M15: the piece's action on a square, whatever the turn has held so far.
    fn act(&self, actor: Man, to: Square) -> Result<Permit, Citation> {
        let ((rule, gait), target) = (actor.gait(), self.man(to));
        if let Some(enemy) = self.engaged_with(actor) {
            refuse!("M13", "{actor} is engaged with {enemy}, and can neither move nor capture");
        }
        if let Some(target) = target.filter(|man| man.player != actor.player && actor.kind.shoots())
        {
            return self.shot(actor, target);
        }
        if !actor.reaches(to) {
            refuse!(rule, "{actor} cannot reach {to}: {gait}");
        }
        let mut way = actor.way(to);
        match actor.kind {
            Kind::HorseArcher => way.clear(),
            Kind::HeavyCavalry if self.game.cavalry_jumps => way.truncate(1),
            _ => {}
        }
        if let Some(obstacle) = self.first_on(&way) {
            refuse!("M3", "{actor} cannot reach {to}: {obstacle} is in the way");
        }
        match target {
            Some(friend) if friend.player == actor.player => {
                refuse!(
                    rule,
                    "{actor} cannot go to {to}, which its own {} holds",
                    friend.kind.name()
                )
            }
            Some(target) => self.capture(actor, target),
            None if actor.is_charging(to) => {
                refuse!(
                    "M7",
                    "{actor} reaches {to} only by a charge, and there is nothing to capture"
                )
            }
            None => {
                way.into_iter().try_for_each(|square| self.check_cover(actor, "pass", square))?;
                self.check_cover(actor, "enter", to)?;
                Ok(cite!(rule, "{actor} moves to {to}").into())
            }
        }
    }

    /// M12
    fn check_cover(&self, actor: Man, deed: &str, square: Square) -> Result<(), Citation> {
        let covers = |man: &Man| man.aims_at(square) && self.screen(*man, square).is_none();
        let mut enemies = self.army(actor.player.opponent());
        match actor.kind.is_heavy().then(|| enemies.find(covers)).flatten() {
            Some(shooter) => {
                refuse!("M12", "{actor} may not {deed} {square}, which {shooter} covers")
            }
            None => Ok(()),
        }
    }

    fn shot(&self, actor: Man, target: Man) -> Result<Permit, Citation> {
        if !actor.aims_at(target.square) {
            let range = match actor.kind {
                Kind::Archer => "two to four squares straight",
                _ => "one or two squares diagonally",
            };
            refuse!(
                actor.gait().0,
                "{actor} never captures, and {target} is not in its range of {range}"
            );
        } else if target.kind.is_heavy() {
            refuse!("M11", "{actor} may not shoot {target}: a heavy piece can never be shot");
        } else if let Some(screen) = self.screen(actor, target.square) {
            refuse!(
                "M11",
                "{actor} may not shoot {target}: with arrows=blocked, {screen} is in the way"
            );
        }
        Ok(Permit {
            removed: vec![target.square],
            ..cite!("M11", "{actor} shoots {target}").into()
        })
    }

    fn capture(&self, actor: Man, target: Man) -> Result<Permit, Citation> {
        let (to, kinds) = (target.square, (actor.kind, target.kind));
        let charging = actor.is_charging(to);
        let verb = if charging { "charges" } else { "captures" };
        if actor.kind == Kind::HeavyInfantry && actor.straight(to) == 2 {
            refuse!(
                "M5",
                "{actor} may not capture {target}: its two-square move is never a capture"
            );
        } else if kinds == (Kind::LightCavalry, Kind::HeavyCavalry) && actor.diagonal(to) == 0 {
            refuse!("M8", "{actor} may capture {target} only diagonally");
        } else if target.kind.is_heavy() && actor.kind.is_heavy() {
            refuse!("M14", "{actor} may not capture {target}: a heavy piece never takes another");
        } else if target.kind.is_heavy() && actor.kind == Kind::HeavyCavalry && !charging {
            refuse!("M14", "{actor} may capture {target} only by a charge");
        }
        self.check_cover(actor, "enter", to)?;

        let mut owes_sacrifice = false;
        let citation = if !target.kind.is_heavy() {
            cite!(actor.gait().0, "{actor} {verb} {target}")
        } else if charging && !self.game.charge_needs_help {
            cite!("M14", "{actor} charges {target}")
        } else if let Some(holder) = self.engaged_with(target) {
            cite!("M14", "{actor} {verb} {target}, which is engaged with {holder}")
        } else if actor.kind == Kind::LightInfantry && !self.game.infantry_pays {
            refuse!(
                "M14",
                "with sacrifice=cavalry, {actor} may not capture {target}, which is not engaged"
            );
        } else {
            let can_pay = |man: &Man| {
                man.player == actor.player && man.square != actor.square && !man.kind.shoots()
            };
            let payers = text::list(self.neighbours(to).filter(can_pay), "or");
            if payers.is_empty() {
                refuse!(
                    "M15",
                    "{actor} may not capture {target}, which is not engaged: no other piece adjacent to it can be sacrificed"
                );
            }
            owes_sacrifice = target.kind != Kind::Leader;
            let price =
                if owes_sacrifice { "must be sacrificed" } else { "is at hand to be sacrificed" };
            cite!("M15", "{actor} {verb} {target}, and {payers} {price}")
        };
        Ok(Permit { citation, removed: vec![to], owes_sacrifice })
    }

    /// M15: paying for the capture on `debt`.
    fn sacrifice(&self, debt: Square, square: Square) -> Result<Permit, Citation> {
        let player = self.position.player;
        let Some(man) = self.man(square).filter(|man| man.player == player) else {
            refuse!("M15", "{player} has no piece on {square} to sacrifice")
        };
        if square == debt {
            refuse!("M15", "{man} made the capture, so it may not be sacrificed for it");
        } else if man.straight(debt) != 1 {
            refuse!("M15", "{man} may not be sacrificed: it is not adjacent to {debt}");
        } else if man.kind.shoots() {
            refuse!("M15", "{man} may not be sacrificed: no archer or horse archer may");
        }
        let citation = cite!("M15", "{man} is sacrificed for the capture on {debt}");
        Ok(Permit { removed: vec![square], ..citation.into() })
    }
}

pub(super) fn outcome(game: &Manevar, position: &Position, outcome: Outcome) -> Citation {
    let board = Board { game, position };
    let loser = outcome.winner.map_or(position.player, Player::opponent);
    match (outcome.reason, board.army(loser).find(|man| man.kind == Kind::Leader)) {
        (Reason::Checkmate, Some(leader)) => {
            let threatens = |man: &Man| board.act(*man, leader.square).is_ok();
            let attackers = text::list(board.army(loser.opponent()).filter(threatens), "and");
            let rescue = if game.mate == Mate::Leader { "action of his own" } else { "turn" };
            let square = leader.square;
            cite!(
                "M21",
                "{loser}'s Leader on {square} is threatened by {attackers}, and no {rescue} saves him"
            )
        }
        (Reason::BareLeaders, _) => cite!("M20", "only the two Leaders are left"),
        (Reason::NoMoves, _) => cite!("M22", "{loser} has no move, capture or shot"),
        (Reason::TurnLimit, _) => {
            cite!("M23", "the turn limit of {} has been reached", game.turn_limit)
        }
        _ => cite!("M19", "{loser}'s Leader has been captured"),
    }
}
