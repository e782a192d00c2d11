//! Bayonet's positions as text.

#![cfg(not(target_os = "cuda"))]

use super::position::{Clock, KINDS, Phase, Position};
use super::{Bayonet, validity};
use super::{explanation, position::Kind, rules::HouseRules};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::board::explanation::{Citation, Permit};
use crate::board::{ActionKind, Intent, Outcome, Piece, Square};
use crate::board::{Player, Word};
use crate::games::Notation;
use crate::games::fields::{Fields, refuse_faults};

const PHASES: [Phase; 3] = [Phase::Place, Phase::Move, Phase::After];
const PHASE_NAMES: [&str; 3] = ["place", "move", "after"];

impl<W: Word> Notation for Bayonet<W> {
    fn check_house_rules(codes: &[u32]) -> Result<(), String> {
        let HouseRules { ranks, camp, .. } = HouseRules::new(codes);
        if camp <= ranks / 2 {
            return Ok(());
        }
        Err(format!("camp must be at most half of ranks, which is {}, not {camp}", ranks / 2))
    }

    fn read(&self, text: &str) -> Result<Position<W>> {
        read(self, text)
    }

    fn write(&self, position: &Position<W>) -> String {
        write(self, position)
    }

    fn piece_at(&self, position: &Position<W>, square: Square) -> Option<Piece> {
        position.at(self.size, square).map(|(player, kind)| kind.piece(player))
    }

    fn kind(&self, position: &Position<W>, from: Square, _: Square) -> ActionKind {
        match position.at(self.size, from) {
            Some((_, Kind::Captive)) => ActionKind::Step,
            _ => ActionKind::Move,
        }
    }

    fn judge(&self, position: &Position<W>, intent: Intent) -> Result<Permit, Citation> {
        explanation::judge(self, position, intent)
    }

    fn explain_outcome(&self, position: &Position<W>, outcome: Outcome) -> Citation {
        explanation::outcome(self, position, outcome)
    }

    fn clock(&self, position: &Position<W>, player: Player) -> Option<u8> {
        position.side(player).clock.running()
    }

    fn wires(&self) -> Vec<u8> {
        let mut wires = vec![self.camp, self.size.ranks - self.camp];
        wires.dedup();
        wires
    }
}

fn write<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> String {
    let [white, black] = Player::BOTH.map(|player| match position.side(player).clock {
        Clock::STOPPED => "-".into(),
        Clock::LOST => "x".into(),
        Clock(moves) => moves.to_string(),
    });
    Fields::write(game, position, [PHASE_NAMES[position.phase as usize].into(), white, black])
}

fn read<W: Word>(game: &Bayonet<W>, text: &str) -> Result<Position<W>> {
    let fields = Fields::read(game, text, ["phase", "White's clock", "Black's clock"])?;
    let Fields { pieces, player, own: [phase, clocks @ ..], turns } = fields;
    let phase = text::find("phase", &phase, &PHASE_NAMES).map_err(Error::position)?;
    let mut position = Position::empty(player, PHASES[phase], turns);
    for (square, owner, kind) in pieces {
        position.put(game.size, square, owner, KINDS[kind]);
    }
    for (player, clock) in Player::BOTH.into_iter().zip(clocks) {
        position.side_mut(player).clock = match (&*clock, text::number(&clock)) {
            ("-", _) => Clock::STOPPED,
            ("x", _) => Clock::LOST,
            (_, Some(moves)) if moves <= game.escape_turns => Clock(moves),
            _ => {
                let (limit, found) = (game.escape_turns, text::quote(&clock));
                return Err(Error::position(format!(
                    "{player}'s clock must be -, x or from 0 to escape_turns, which is {limit}, not {found}"
                )));
            }
        };
    }
    refuse_faults(|mut fault| validity::check(game, &position, &mut fault))?;
    Ok(position)
}
