//! A game and its house rules.

use std::ffi::c_char;

use outflank::{GameKind, HouseRule, RuleValues, Rules};
use serde_json::{Value, json};

use crate::pointers::{
    free, growing, growing_out, handle, optional_text, out, output, shared, text,
};
use crate::status::{guard, outflank_status};
use crate::values::inline_text;

/// A game and its house rules. It never changes.
pub struct outflank_rules(Rules);
handle!(outflank_rules(Rules), "rules");

/// The sizes that follow from a game's rules.
#[repr(C)]
pub struct outflank_shape {
    /// sizeof(outflank_shape), set by the caller.
    pub size: u32,
    /// "bayonet" or "manevar".
    pub game: [c_char; 32],
    /// The board's width.
    pub files: u32,
    /// The board's height.
    pub ranks: u32,
    /// The planes of an observation.
    pub observation_planes: u32,
    /// The values in an observation: observation_planes * ranks * files.
    pub observation_len: u32,
    /// The planes that action ids map onto.
    pub action_planes: u32,
    /// The number of action ids, and the length of a mask: action_planes * ranks * files.
    pub num_actions: u32,
    /// No position has more legal actions than this.
    pub max_legal_actions: u32,
    /// The bytes of a packed position. See outflank_state_to_packed().
    pub packed_size: u32,
}

growing!(outflank_shape up to max_legal_actions);

fn describe_rule(rule: &HouseRule) -> Value {
    let (name, default) = (rule.name, rule.default);
    match rule.values {
        RuleValues::Numbers(min, max) => {
            json!({"name": name, "default": default, "min": min, "max": max})
        }
        RuleValues::Choices(choices) => {
            json!({"name": name, "default": default, "choices": choices})
        }
    }
}

fn describe_game(game: &GameKind) -> Value {
    let planes = game.planes().iter().map(|plane| json!({"name": plane.name, "max": plane.max}));
    json!({
        "name": game.name(),
        "house_rules": game.house_rules().iter().map(describe_rule).collect::<Value>(),
        "planes": planes.collect::<Value>(),
        "pieces": game.pieces().collect::<Vec<_>>(),
        "rule_numbers": game.rule_numbers().collect::<Value>(),
    })
}

/// Every game, as a JSON array. Each has its `name`, `house_rules` (`name`, `default`, and either
/// `choices` or `min` and `max`), observation `planes` (`name`, `max`), `pieces` (`player`,
/// `letter`, `name`) and `rule_numbers`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_games_json(
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let games: Value = GameKind::ALL.iter().map(describe_game).collect();
        output(buffer, capacity, len)?.text(&games.to_string())
    })
}

/// Makes the rules of the game "bayonet" or "manevar". house_rules is a JSON object such as
/// {"mate": "off"}, of at most 4096 bytes; NULL or empty text gives the standard game.
///
/// Fails: OUTFLANK_INVALID_RULES, OUTFLANK_INVALID_DATA.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_rules_new(
    game: *const c_char,
    game_len: usize,
    house_rules: *const c_char,
    house_rules_len: usize,
    rules: *mut *mut outflank_rules,
) -> outflank_status {
    guard(|| unsafe {
        let game = text("game", game, game_len)?.parse()?;
        let house_rules = optional_text("house_rules", house_rules, house_rules_len)?;
        out(rules)?.create(Rules::from_json(game, house_rules.unwrap_or("{}"))?)
    })
}

/// Makes a copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_rules_copy(
    rules: *const outflank_rules,
    copy: *mut *mut outflank_rules,
) -> outflank_status {
    guard(|| unsafe { out(copy)?.create(*shared(rules)?) })
}

/// Releases rules. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_rules_free(rules: *mut outflank_rules) {
    unsafe { free(rules) }
}

/// The game's name, and the sizes of its board, observations and actions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_rules_shape(
    rules: *const outflank_rules,
    shape: *mut outflank_shape,
) -> outflank_status {
    guard(|| unsafe {
        let rules = shared(rules)?;
        growing_out(shape)?.set(outflank_shape {
            size: 0,
            game: inline_text(rules.game().name()),
            files: rules.files() as u32,
            ranks: rules.ranks() as u32,
            observation_planes: rules.observation_shape()[0] as u32,
            observation_len: rules.observation_len() as u32,
            action_planes: rules.action_shape()[0] as u32,
            num_actions: rules.num_actions() as u32,
            max_legal_actions: rules.max_legal_actions() as u32,
            packed_size: rules.packed_size() as u32,
        })
    })
}

/// The value of every house rule, as a JSON object that outflank_rules_new() reads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_rules_house_rules(
    rules: *const outflank_rules,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let values = shared(rules)?.house_rules().map(|(name, value)| (name, json!(value)));
        output(buffer, capacity, len)?.text(&values.collect::<Value>().to_string())
    })
}

/// For each action id, the id of the same action mirrored left to right. An observation is
/// mirrored by reversing its files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_rules_mirrored_actions(
    rules: *const outflank_rules,
    buffer: *mut u16,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.copy(&shared(rules)?.mirrored_actions()) })
}
