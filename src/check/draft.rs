//! A position in parts, which can be changed one by one. It need not be a possible position.

use std::collections::BTreeMap;

use crate::board::{Player, Square, board_text};
use crate::games::Rules;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Draft {
    pub rules: Rules,
    pub pieces: BTreeMap<Square, char>,
    /// The names and values of the notation's fields after the board, in order.
    pub fields: Vec<(&'static str, String)>,
}

impl Draft {
    /// An empty board at the start of White's first turn.
    pub fn new(rules: Rules) -> Self {
        let fields = [&[("player", "w")], rules.game().hints().fields, &[("turns", "0")]].concat();
        let fields = fields.into_iter().map(|(name, value)| (name, value.into())).collect();
        Self { rules, pieces: BTreeMap::new(), fields }
    }

    #[cfg(feature = "cli")]
    pub fn of(state: &crate::State) -> Self {
        let (mut draft, position) = (Self::new(*state.rules()), state.position());
        draft.pieces.extend(state.pieces().into_iter().map(|(at, piece)| (at, piece.letter)));
        for (field, value) in draft.fields.iter_mut().zip(position.split(' ').skip(1)) {
            field.1 = value.into();
        }
        draft
    }

    /// Sets a field, and says whether the game has it.
    pub fn set(&mut self, name: &str, value: impl ToString) -> bool {
        let field = self.fields.iter_mut().find(|field| field.0 == name);
        field.map(|field| field.1 = value.to_string()).is_some()
    }

    pub fn set_player(&mut self, player: Player) {
        self.set("player", &player.name()[..1]);
    }

    /// The position in the game's notation.
    pub fn position(&self) -> String {
        let board = board_text::write(self.rules.size(), |at| self.pieces.get(&at).copied());
        self.fields.iter().fold(board, |text, (_, value)| text + " " + value)
    }
}
