//! Manevar's positions as text, and the refusal of impossible ones.

#![cfg(not(target_os = "cuda"))]

use super::moves::Legal;
use super::position::{KINDS, Kind, Position, Progress};
use super::{Manevar, SIZE, outcome};
use super::{explanation, mate};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::board::cpu::Portable;
use crate::board::explanation::{Citation, Permit};
use crate::board::{ActionKind, Intent, Outcome, Piece};
use crate::board::{Lanes, Player, Square, Wide};
use crate::games::Notation;
use crate::games::fields::Fields;

impl Notation for Manevar {
    fn read(&self, text: &str) -> Result<Position> {
        read(self, text)
    }

    fn write(&self, position: &Position) -> String {
        write(self, position)
    }

    fn piece_at(&self, position: &Position, square: Square) -> Option<Piece> {
        position.at(square).map(|(player, kind)| kind.piece(player))
    }

    fn kind(&self, position: &Position, from: Square, to: Square) -> ActionKind {
        match (position.at(from), position.at(to)) {
            (Some((player, kind)), Some((other, _))) if player != other => {
                if kind.shoots() {
                    ActionKind::Shot
                } else {
                    ActionKind::Capture
                }
            }
            _ => ActionKind::Move,
        }
    }

    fn judge(&self, position: &Position, intent: Intent) -> Result<Permit, Citation> {
        explanation::judge(self, position, intent)
    }

    fn explain_outcome(&self, position: &Position, outcome: Outcome) -> Citation {
        explanation::outcome(self, position, outcome)
    }

    fn engaged(&self, position: &Position) -> Vec<Square> {
        position.squares(position.sides().engaged())
    }

    fn covered(&self, position: &Position, by: Player) -> Vec<Square> {
        let (view, sides) = (position.seen_by(by), position.seen_by(by).sides());
        view.squares(self.range(&sides.ours, sides.empty) & Wide::BOARD)
    }

    fn threats(&self, position: &Position, to: Player) -> Vec<Square> {
        let view = position.seen_by(to);
        view.squares(mate::threats(self, crate::board::cpu::Portable, &view, &mut Legal::default()))
    }
}

fn write(game: &Manevar, position: &Position) -> String {
    let named = |set| {
        let squares: Vec<_> = position.squares(set).iter().map(Square::to_string).collect();
        squares.join(",")
    };
    let progress = match position.progress {
        Progress::Start => "-".into(),
        Progress::Captured => "captured".into(),
        Progress::Owes(bit) => format!("owes:{}", named(Wide::only(bit))),
        moved => format!("moved:{}", named(moved.moved())),
    };
    Fields::write(game, position, [progress])
}

fn read(game: &Manevar, text: &str) -> Result<Position> {
    let Fields { pieces, player, own: [progress], turns } = Fields::read(game, text, ["progress"])?;
    let mut position = Position::empty(player, turns);
    for (square, owner, kind) in pieces {
        position.put(square, owner, KINDS[kind]);
    }
    check_armies(&position).map_err(Error::position)?;
    position.progress = read_progress(&position, &progress).map_err(Error::position)?;
    check_progress(game, &position).map_err(Error::position)?;
    Ok(position)
}

/// M2 gives each side the pieces that it starts with.
fn check_armies(position: &Position) -> Result<(), String> {
    let census = |position: &Position| {
        let mut counts = [[0; KINDS.len()]; 2];
        for (player, kind) in SIZE.squares().filter_map(|square| position.at(square)) {
            counts[player as usize][kind.index()] += 1;
        }
        counts
    };
    let (counts, limits) = (census(position), census(&Position::START));
    let mut faults = Vec::new();
    for (player, kind) in Player::BOTH.into_iter().flat_map(|p| KINDS.map(|kind| (p, kind))) {
        let [count, limit] = [counts, limits].map(|table| table[player as usize][kind.index()]);
        if count > limit {
            let name = kind.name();
            faults.push(format!("{player} has {count} of the {name}, and M2 gives {limit}"));
        }
    }
    if counts.iter().all(|side| side[Kind::Leader.index()] == 0) {
        faults.push("there is no Leader at all".into());
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
}

fn read_progress(position: &Position, field: &str) -> Result<Progress, String> {
    let player = position.player;
    let own_piece = |name: &str| {
        let square: Square = name.parse().map_err(|error: Error| error.to_string())?;
        match position.at(square) {
            Some((owner, _)) if owner == player => Ok(Wide::bit(player.view(SIZE, square))),
            _ => Err(format!("the progress names {square}, where {player} has no piece")),
        }
    };
    match (field, field.split_once(':')) {
        ("-", _) => Ok(Progress::Start),
        ("captured", _) => Ok(Progress::Captured),
        (_, Some(("owes", square))) => Ok(Progress::Owes(own_piece(square)?)),
        (_, Some(("moved", squares))) => {
            match squares.split(',').map(own_piece).collect::<Result<Vec<_>, _>>()?[..] {
                [first] => Ok(Progress::MovedOne(first)),
                [first, second] if first != second => Ok(Progress::moved_two(first, second)),
                [_, _] => Err("the progress names a square twice".into()),
                _ => Err("the turn would have ended with its third move (M18)".into()),
            }
        }
        _ => Err(format!(
            "the progress must be -, moved:SQUARES, owes:SQUARE or captured, not {}",
            text::quote(field)
        )),
    }
}

fn check_progress(game: &Manevar, position: &Position) -> Result<(), String> {
    if position.progress == Progress::Start {
        return Ok(());
    }
    let sides = position.sides();
    if sides.ours.leader.is_empty() || sides.theirs.leader.is_empty() {
        return Err("the turn would have ended when a Leader was captured (M18)".into());
    }
    let goes_on = outcome::turn_goes_on(game, Portable, position, &mut Legal::default());
    if let Progress::Owes(bit) = position.progress {
        let square = position.player.view(SIZE, Wide::square(bit));
        if let Some(kind) = position.kind(bit).filter(|&kind| !game.pays_for_heavy_pieces(kind)) {
            return Err(format!("the {} on {square} never owes a sacrifice (M14)", kind.name()));
        } else if sides.ours.leader.adjacent().contains(bit) {
            return Err(format!(
                "a piece on {square} was engaged with the Leader, so nothing is owed for it (M15)"
            ));
        } else if !goes_on {
            return Err(format!("no piece adjacent to {square} can be sacrificed (M15)"));
        }
    }
    if goes_on { Ok(()) } else { Err("the turn would have ended: only end is left (M18)".into()) }
}

impl Position {
    /// Squares as they are named from White's side, in order.
    pub(super) fn squares(&self, set: Wide) -> Vec<Square> {
        let set = if self.player == Player::White { set } else { set.flip() };
        set.bits().map(Wide::square).collect()
    }
}
