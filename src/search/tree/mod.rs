//! Many search trees that advance together and share a caller's network.

mod nodes;
mod options;
mod results;
mod rewind;
mod selection;
mod walk;

use std::fmt;

use crate::base::error::{Error, Result};
use crate::base::limits::MAX_TREE_NODES;
use crate::base::memory;
use crate::base::pool::Pool;
use crate::base::rng::{self, Rng};
use crate::batch::{Batch, Outputs};
use crate::games::{Family, FullGame, PerGame, Rules, map_game, on_both, on_game};
use crate::packed::sampling;
use crate::state::State;
use nodes::EDGE_BYTES;
pub use options::{Algorithm, TreeOptions};
pub use results::{Logits, TreeResults};
use walk::{Tree, Workbench};

/// The trees in a unit of work for a thread.
const TREES_PER_TASK: usize = 16;
/// Roughly what a simulation costs beside its step, in nanoseconds.
const SIMULATION_COST: usize = 600;

/// Search trees that hand out their leaves as one batch, and take back a network's answers.
///
/// A search is [`begin`](Self::begin), then [`leaves`](Self::leaves) and [`submit`](Self::submit)
/// while any leaf is [`pending`](Self::pending), then [`results`](Self::results). Values are for
/// the side to act, so they change sign only when the player changes. A finished game needs no
/// network: it is worth 1, -1, or 0 for a draw and at the turn limit.
///
/// ```
/// use outflank::GameKind;
/// use outflank::batch::{Batch, Options, Outputs};
/// use outflank::search::{Logits, TreeOptions, TreeResults, TreeSearch};
///
/// let mut batch = Batch::new(GameKind::Bayonet, 8, Options::default())?;
/// let mut search = TreeSearch::new(GameKind::Bayonet, 8, TreeOptions::default())?;
/// search.begin(&batch)?;
/// while let leaves @ 1.. = search.pending() {
///     // A network would read `search.leaves(...)` here.
///     let logits = vec![0.0; leaves * batch.rules().num_actions()];
///     search.submit(Logits::Dense(&logits), &vec![0.0; leaves])?;
/// }
/// let (mut actions, mut results) = ([0; 8], TreeResults::default());
/// results.actions = Some(&mut actions);
/// search.results(results)?;
/// batch.step(&actions, Outputs::default())?;
/// # Ok::<(), outflank::Error>(())
/// ```
pub struct TreeSearch {
    rules: Rules,
    options: TreeOptions,
    /// The trees that take part in the current search; 0 before the first.
    active: usize,
    /// The searches begun since the seed was set.
    searches: u64,
    /// `active` and `searches` at the mark.
    mark: (usize, u64),
    forest: PerGame<Forests>,
    pool: Pool,
}

struct Forests;

impl Family for Forests {
    type Of<G: FullGame> = Forest<G>;
}

struct Forest<G: FullGame> {
    game: G,
    trees: Vec<Tree<G>>,
    /// The trees as they were at the mark.
    kept: Vec<Tree<G>>,
}

fn pending<G: FullGame>(trees: &[Tree<G>]) -> usize {
    trees.iter().filter_map(Tree::leaf).count()
}

impl TreeSearch {
    /// Room for `trees` searches at a time.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for an option out of range,
    /// [`Limit`](crate::ErrorKind::Limit) past [`MAX_TREE_NODES`], and
    /// [`OutOfResources`](crate::ErrorKind::OutOfResources) if memory runs out.
    pub fn new(rules: impl Into<Rules>, trees: usize, options: TreeOptions) -> Result<Self> {
        let (rules, pool) = (rules.into(), Pool::new(options.threads)?);
        options.check()?;
        if trees == 0 {
            return Err(Error::argument("a search needs at least one tree"));
        }
        let nodes = trees.saturating_mul(walk::capacity(&options));
        Error::check_limit("the number of nodes in all trees", nodes, MAX_TREE_NODES)?;
        let forest =
            map_game!(PerGame::new(&rules), |game| Forest::new(game, trees, &rules, &options)?);
        Ok(Self { rules, options, active: 0, searches: 0, mark: (0, 0), forest, pool })
    }

    /// The game and its house rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The options, with the seed that was set last.
    pub fn options(&self) -> &TreeOptions {
        &self.options
    }

    /// The most roots that a search can have.
    pub fn num_trees(&self) -> usize {
        on_game!(&self.forest, |forest| forest.trees.len())
    }

    /// The roots of the current search, and so the rows of its results.
    pub fn num_roots(&self) -> usize {
        self.active
    }

    /// The bytes that the trees take if every node has the most legal actions there can be.
    pub fn memory_bound(&self) -> u64 {
        let edges = walk::capacity(&self.options) as u64 * self.rules.max_legal_actions() as u64;
        let fixed = on_game!(&self.forest, |forest| forest.tree_bytes(&self.rules, &self.options));
        self.num_trees() as u64 * (fixed as u64 + edges * EDGE_BYTES as u64)
    }

    /// For the C ABI, as [`Batch::start_threads`].
    #[doc(hidden)]
    pub fn start_threads(&mut self) {
        self.pool.start(self.num_trees().div_ceil(TREES_PER_TASK));
    }

    /// Forgets the trees, as after a change to the network. With a seed, the search is as if it
    /// had just been made with that seed.
    pub fn reset(&mut self, seed: Option<u64>) {
        on_game!(&mut self.forest, |forest| forest
            .trees
            .iter_mut()
            .for_each(|tree| tree.nodes.clear()));
        self.active = 0;
        if let Some(seed) = seed {
            (self.options.seed, self.searches) = (seed, 0);
        }
    }

    /// Starts a search from each game of a batch, and drops any search under way. Tree `i` keeps
    /// what it knows of game `i`'s position, if it met that in its last search.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for other rules, or more games than
    /// trees.
    pub fn begin(&mut self, batch: &Batch) -> Result<()> {
        self.check_rules(batch.rules())?;
        let start = self.prepare(batch.num_games())?;
        on_both!(&mut self.forest, &batch.games, |forest, games| {
            forest.begin(start, &mut self.pool, &self.options, |index| games.position(index));
        });
        Ok(())
    }

    /// [`TreeSearch::begin`] from some states.
    ///
    /// # Errors
    ///
    /// As [`TreeSearch::begin`], and for no state or a finished game.
    pub fn begin_states(&mut self, states: &[&State]) -> Result<()> {
        for (index, state) in states.iter().enumerate() {
            self.check_rules(state.rules())
                .and_then(|()| state.check_running())
                .map_err(|error| error.in_game(index))?;
        }
        let start = self.prepare(states.len())?;
        let Some(first) = states.first() else { return Ok(()) };
        on_both!(&mut self.forest, &first.history, |forest, model| {
            let positions: Vec<_> =
                states.iter().filter_map(|state| state.position_like(model)).collect();
            forest.begin(start, &mut self.pool, &self.options, |index| positions[index]);
        });
        Ok(())
    }

    fn check_rules(&self, rules: &Rules) -> Result<()> {
        if *rules == self.rules {
            return Ok(());
        }
        Err(Error::argument(format!("the search is for {}, not {rules}", self.rules)))
    }

    /// Counts a new search with this many roots, and returns those with the seed of its noise.
    fn prepare(&mut self, roots: usize) -> Result<(usize, u64)> {
        let trees = self.num_trees();
        if !(1..=trees).contains(&roots) {
            return Err(Error::argument(format!(
                "the search takes 1 to {trees} games, not {roots}"
            )));
        }
        self.reserve(roots)?;
        (self.active, self.searches) = (roots, self.searches.wrapping_add(1));
        Ok((roots, rng::hash([self.options.seed, self.searches])))
    }

    /// Makes sure that the first `trees` trees can each take one more leaf.
    fn reserve(&mut self, trees: usize) -> Result<()> {
        let edges = self.rules.max_legal_actions();
        let limit = edges * walk::capacity(&self.options);
        on_game!(&mut self.forest, |forest| {
            let trees = &mut forest.trees[..trees];
            let growth = |tree: &Tree<_>| tree.nodes.edges_wanted(edges, limit) * EDGE_BYTES;
            memory::ensure(trees.iter().map(growth).fold(0, usize::saturating_add))?;
            trees.iter_mut().try_for_each(|tree| tree.nodes.reserve_edges(edges, limit))
        })
    }

    /// The number of leaves that wait for the network: at most one for each root, and 0 once the
    /// search is done.
    pub fn pending(&self) -> usize {
        on_game!(&self.forest, |forest| pending(&forest.trees[..self.active]))
    }

    /// Describes the pending leaves, in the order of their trees. The buffers have exactly
    /// [`TreeSearch::pending`] rows. A leaf ends no game, so rewards and endings are 0.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for a buffer of the wrong length.
    pub fn leaves(&mut self, outputs: Outputs<'_>) -> Result<()> {
        let rules = &self.rules;
        let mut outputs = outputs.into_rows(rules, self.pending())?;
        on_game!(&self.forest, |Forest { game, trees, .. }| {
            let ((cost, streamed), chunks) =
                (outputs.plan(), trees[..self.active].chunks(TREES_PER_TASK));
            let tasks = chunks.map(|trees| (outputs.take_rows(rules, pending(trees)), trees));
            self.pool.run(cost, tasks, |(outputs, trees)| {
                let leaves = trees.iter().filter_map(Tree::leaf);
                outputs.write(game, rules, streamed, leaves, std::iter::empty());
            });
        });
        Ok(())
    }

    /// Takes the network's logits and values for the pending leaves, and finds the next ones.
    /// A value is for the side to act in the leaf, from -1 to 1.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if nothing is pending, for a slice
    /// of the wrong length, or, with the row in [`Error::index`], for a value that is out of range
    /// or NaN, a legal action's logit that is NaN or positive infinity, or a row that rules out
    /// every action. The search is then unchanged, and can be given another answer.
    pub fn submit(&mut self, logits: Logits<'_>, values: &[f32]) -> Result<()> {
        let rows = self.pending();
        if rows == 0 {
            return Err(Error::argument("no leaf is waiting for the network"));
        }
        logits.check(&self.rules, rows)?;
        Error::check_len("values", values.len(), rows)?;
        self.reserve(self.active)?;
        let (rules, options) = (&self.rules, &self.options);
        on_game!(&mut self.forest, |Forest { game, trees, .. }| {
            let trees = &mut trees[..self.active];
            for (row, (_, ids)) in trees.iter().filter_map(Tree::leaf).enumerate() {
                check_answer(ids, logits.row(rules, row), values[row])
                    .map_err(|error| error.at("leaf", row))?;
            }
            let mut next_row = 0;
            let tasks = trees.chunks_mut(TREES_PER_TASK).map(|trees| {
                next_row += pending(trees);
                (next_row - pending(trees), trees)
            });
            let cost = rows * (rules.game().profile().step_cost + SIMULATION_COST);
            self.pool.run(cost, tasks, |(first_row, trees)| {
                let mut bench = Workbench::new(&*game, options);
                for (tree, row) in
                    trees.iter_mut().filter(|tree| tree.leaf().is_some()).zip(first_row..)
                {
                    tree.answer(&mut bench, logits.row(rules, row), values[row]);
                }
            });
        });
        Ok(())
    }

    /// Writes what a finished search has found, in [`TreeSearch::num_roots`] rows.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if no search is finished, or for a
    /// buffer of the wrong length.
    pub fn results(&mut self, results: TreeResults<'_>) -> Result<()> {
        if self.active == 0 || self.pending() > 0 {
            return Err(Error::argument("there are no results: no search has been run to its end"));
        }
        let (rules, options) = (&self.rules, &self.options);
        let mut results = results.into_rows(rules, self.active)?;
        on_game!(&self.forest, |Forest { game, trees, .. }| {
            let chunks = trees[..self.active].chunks(TREES_PER_TASK);
            let tasks = chunks.map(|trees| (results.take_rows(rules, trees.len()), trees));
            self.pool.run(self.active * SIMULATION_COST, tasks, |(mut results, trees)| {
                let mut bench = Workbench::new(game, options);
                trees.iter().for_each(|tree| tree.report(&mut bench, results.take_rows(rules, 1)));
            });
        });
        Ok(())
    }
}

impl<G: FullGame> Forest<G> {
    fn new(game: G, trees: usize, rules: &Rules, options: &TreeOptions) -> Result<Self> {
        let mut forest = Self { game, trees: Vec::new(), kept: Vec::new() };
        memory::ensure(trees.saturating_mul(forest.tree_bytes(rules, options)))?;
        forest.trees.resize_with(trees, || Tree::new(options, rules.max_legal_actions()));
        Ok(forest)
    }

    fn tree_bytes(&self, rules: &Rules, options: &TreeOptions) -> usize {
        Tree::<G>::bytes(options, rules.max_legal_actions())
    }

    fn begin(
        &mut self,
        (roots, key): (usize, u64),
        pool: &mut Pool,
        options: &TreeOptions,
        position: impl Fn(usize) -> G::Position + Sync,
    ) {
        let tasks = self.trees[..roots].chunks_mut(TREES_PER_TASK).enumerate();
        pool.run(roots * SIMULATION_COST, tasks, |(chunk, trees)| {
            let mut bench = Workbench::new(&self.game, options);
            for (tree, index) in trees.iter_mut().zip(chunk * TREES_PER_TASK..) {
                tree.begin(&mut bench, &position(index), Rng::new(key, index as u64));
            }
        });
    }
}

fn check_answer(ids: &[u16], logit: impl Fn(usize, u16) -> f32, value: f32) -> Result<()> {
    // A little slack, for a network that adds up its value in half precision.
    if !(-1.01..=1.01).contains(&value) {
        return Err(Error::argument(format!("the value must be from -1 to 1, not {value}")));
    }
    sampling::best(ids.iter().enumerate().map(|(at, &id)| (id, logit(at, id))))?;
    Ok(())
}

impl fmt::Debug for TreeSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TreeSearch({} trees of {})", self.num_trees(), self.rules)
    }
}
