#nullable enable
using System;
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>A game that the last step of a batch ended.</summary>
    public readonly struct Ending
    {
        // The only field, so that native code fills a span of endings in place.
        private readonly outflank_ending raw;

        internal Ending(outflank_ending raw) => this.raw = raw;

        /// <summary>The game's index in the batch.</summary>
        public int Index => (int)raw.index;

        /// <summary>The side from which its final observation is shown.</summary>
        public Player Viewer => (Player)raw.viewer;

        /// <summary>Its result.</summary>
        public Outcome Outcome => new Outcome(raw.outcome);
    }

    /// <summary>Games under one set of rules that are stepped together, on threads that the batch owns.</summary>
    /// <remarks>
    /// A game that ends restarts within the same step. For one seed and one sequence of calls, the
    /// results are the same on any number of threads. Spans are treated as by <see cref="Outflank.State"/>.
    /// </remarks>
    public sealed unsafe class Batch : IDisposable
    {
        internal readonly Handle<outflank_batch> Handle;

        /// <summary>Makes 1 to 16,777,216 games, each at its start.</summary>
        public Batch(Rules rules, int numGames, BatchOptions? options = null) : this(Create(rules, numGames, options ?? new BatchOptions())) { }

        private Batch(outflank_batch* native)
        {
            Handle = new Handle<outflank_batch>(native, nameof(Batch), b => outflank_batch_free(b));
            Rules = new Rules((outflank_rules*)Handle.Get(IntPtr.Zero, (b, v) => outflank_batch_rules(b, (outflank_rules**)v)));
            NumGames = (int)Handle.Get((nuint)0, (b, v) => outflank_batch_num_games(b, v));
            Stopper = new Stopper(Handle.Get(IntPtr.Zero, (b, v) => outflank_batch_stopper(b, (outflank_stopper**)v)));
        }

        private delegate int StateMaker(outflank_batch* batch, nuint index, outflank_state** state);

        /// <summary>The game and its house rules.</summary>
        public Rules Rules { get; }

        /// <summary>The number of games.</summary>
        public int NumGames { get; }

        /// <summary>Hurries a slow call: from its Stop until its Clear, the opponent plays at random instead of searching.</summary>
        public Stopper Stopper { get; }

        /// <summary>The most threads that a call uses, the caller's included. Small batches use fewer.</summary>
        public int Threads => (int)Handle.Get(0u, (b, v) => outflank_batch_threads(b, v));

        /// <summary>A batch that resumes exactly from <see cref="ToJson"/>.</summary>
        public static Batch FromJson(string json)
        {
            Library.Load();
            using var text = new Utf8(json, nameof(json));
            outflank_batch* native;
            Errors.Check(outflank_batch_from_json(text.Start, text.Length, &native));
            return new Batch(native);
        }

        /// <summary>The whole batch, its options included, as JSON that later versions read.</summary>
        public string ToJson() => Handle.Text((batch, _, b, c, n) => outflank_batch_to_json(batch, b, c, n), 0);

        /// <summary>A copy with threads of its own, which goes on exactly as the original would.</summary>
        public Batch Copy() => new Batch((outflank_batch*)Handle.Get(IntPtr.Zero, (b, v) => outflank_batch_copy(b, (outflank_batch**)v)));

        /// <summary>Lets the games under way go on against the agent of this spec.</summary>
        public void SetOpponent(string spec)
        {
            using var text = new Utf8(spec, nameof(spec));
            using var batch = Handle.Use();
            Errors.Check(outflank_batch_set_opponent(batch.Pointer, text.Start, text.Length));
        }

        /// <summary>Restarts every game. With a seed, the batch is as if it had just been made with that seed.</summary>
        public void Reset(in Outputs outputs = default, ulong? seed = null) =>
            outputs.Write(Handle, (batch, given, o) =>
            {
                ulong value = given.GetValueOrDefault();
                return outflank_batch_reset(batch, given.HasValue ? &value : null, o);
            }, seed);

        /// <summary>Restarts the games whose entry of the mask is true, and writes the outputs for all games.</summary>
        public void ResetMasked(ReadOnlySpan<bool> mask, in Outputs outputs = default)
        {
            fixed (void* flags = &mask.Start())
            {
                outputs.Write(Handle, (batch, given, o) => outflank_batch_reset_masked(batch, (byte*)given.flags, (nuint)given.count, o),
                    (flags: (IntPtr)flags, count: mask.Length));
            }
        }

        /// <summary>Writes every game's position, as rows of <see cref="Outflank.State.ToPacked"/>.</summary>
        public int Positions(Span<byte> buffer) => Handle.Fill((batch, _, b, c, n) => outflank_batch_positions(batch, b, c, n), 0, buffer);

        /// <summary>Puts game indices[k] at the position of the k-th packed row, and writes the outputs for all games.</summary>
        /// <exception cref="InvalidPositionException">With k: the row is damaged, its game is over, or the opponent is to act.</exception>
        public void SetPositions(ReadOnlySpan<int> indices, ReadOnlySpan<byte> rows, in Outputs outputs = default)
        {
            var games = Array.ConvertAll(indices.ToArray(), index => (nuint)Errors.NotNegative(index, nameof(indices)));
            fixed (void* places = games, bytes = &rows.Start())
            {
                outputs.Write(Handle, (batch, given, o) => outflank_batch_set_positions(batch, (nuint*)given.places, (nuint)given.count, (byte*)given.bytes, (nuint)given.length, o),
                    (places: (IntPtr)places, count: games.Length, bytes: (IntPtr)bytes, length: rows.Length));
            }
        }

        /// <summary>Plays one action in each game.</summary>
        /// <param name="actions">An id for each game.</param>
        /// <param name="outputs">Where the results go.</param>
        /// <param name="active">A game whose entry is false stays as it is. If it is empty, all games play.</param>
        /// <exception cref="IllegalActionException">With the game's index, unless such actions forfeit.</exception>
        public void Step(ReadOnlySpan<int> actions, in Outputs outputs = default, ReadOnlySpan<bool> active = default)
        {
            CheckFlags(actions, active);
            fixed (void* ids = &actions.Start(), playing = &active.Start())
            {
                outputs.Write(Handle, (batch, step, o) => outflank_batch_step(batch, (int*)step.ids, (byte*)step.playing, (nuint)step.count, o),
                    (ids: (IntPtr)ids, playing: (IntPtr)playing, count: actions.Length));
            }
        }

        /// <summary>Starts <see cref="Step"/> on a thread of the batch's own. Calls that read or change the games fail until <see cref="StepWait"/>.</summary>
        public void StepAsync(ReadOnlySpan<int> actions, ReadOnlySpan<bool> active = default)
        {
            CheckFlags(actions, active);
            using var batch = Handle.Use();
            fixed (void* ids = &actions.Start(), playing = &active.Start())
            {
                Errors.Check(outflank_batch_step_async(batch.Pointer, (int*)ids, (byte*)playing, (nuint)actions.Length, null));
            }
        }

        /// <summary>Waits for the step that was started, and throws what <see cref="Step"/> would. <see cref="Observe"/> then gives its outputs.</summary>
        public void StepWait()
        {
            using var batch = Handle.Use();
            Errors.Check(outflank_batch_step_wait(batch.Pointer));
        }

        /// <summary>Writes the outputs of the last reset or step again.</summary>
        public void Observe(in Outputs outputs) => outputs.Write(Handle, (batch, _, o) => outflank_batch_observe(batch, o), 0);

        /// <summary>Draws a uniformly random legal action for each game.</summary>
        public void SampleActions(Span<int> actions)
        {
            using var batch = Handle.Use();
            fixed (int* ids = actions)
            {
                Errors.Check(outflank_batch_sample_actions(batch.Pointer, ids, (nuint)actions.Length));
            }
        }

        /// <summary>Draws each game's action from the softmax of logits / temperature over its legal actions.</summary>
        /// <param name="logits">
        /// A row for each game: of <see cref="Rules.NumActions"/> by id, or of <see cref="Rules.MaxLegalActions"/> in the
        /// order of the legal actions. Negative infinity rules an action out.
        /// </param>
        /// <param name="actions">Takes the actions.</param>
        /// <param name="logProbs">Takes their log-probabilities.</param>
        /// <param name="temperature">0 takes the first of the best.</param>
        public void SampleLogits(ReadOnlySpan<float> logits, Span<int> actions, Span<float> logProbs, float temperature = 1)
        {
            using var batch = Handle.Use();
            fixed (void* scores = &logits.Start(), ids = actions, chances = logProbs)
            {
                var capacity = (nuint)Math.Min(actions.Length, logProbs.Length);
                Errors.Check(outflank_batch_sample_logits(batch.Pointer, (float*)scores, (nuint)logits.Length, temperature, (int*)ids, (float*)chances, capacity));
            }
        }

        /// <summary>Writes the ids of one game's legal actions, ascending.</summary>
        public int LegalActions(int index, Span<ushort> buffer) =>
            Handle.Fill((batch, game, b, c, n) => outflank_batch_legal_actions(batch, game, b, c, n), Errors.NotNegative(index, nameof(index)), buffer);

        /// <summary>A copy of one game, at its current position. It has its history if the batch records.</summary>
        public State State(int index) => MakeState(index, (b, game, s) => outflank_batch_state(b, game, s));

        /// <summary>The last position of a game that the last step ended.</summary>
        public State FinalState(int index) => MakeState(index, (b, game, s) => outflank_batch_final_state(b, game, s));

        /// <summary>Writes the games that the last step ended, by ascending index.</summary>
        public int Endings(Span<Ending> buffer) =>
            Handle.Fill((batch, _, b, c, n) => outflank_batch_endings(batch, (outflank_ending*)b, c, n), 0, buffer);

        /// <summary>Writes the last observation of each of the <see cref="Endings"/>, one after another.</summary>
        public int FinalObservations(Span<byte> buffer, bool channelsLast = false) => Final(Outputs.Format(floats: false, channelsLast), buffer);

        /// <inheritdoc cref="FinalObservations(Span{byte}, bool)"/>
        public int FinalObservations(Span<float> buffer, bool channelsLast = false) => Final(Outputs.Format(floats: true, channelsLast), buffer);

        /// <summary>Frees the native memory and ends the threads, once any call under way has ended.</summary>
        public void Dispose()
        {
            Handle.Dispose();
            Stopper.Dispose();
        }

        private static void CheckFlags(ReadOnlySpan<int> actions, ReadOnlySpan<bool> active)
        {
            if (!active.IsEmpty && active.Length != actions.Length)
            {
                throw new ArgumentException($"It has {active.Length} values, for {actions.Length} actions.", nameof(active));
            }
        }

        private int Final<T>(uint format, Span<T> buffer) where T : unmanaged =>
            Handle.Fill((batch, how, b, c, n) => outflank_batch_final_observations(batch, how, b, c, n), format, buffer);

        private State MakeState(int index, StateMaker make)
        {
            using var batch = Handle.Use();
            outflank_state* native;
            Errors.Check(make(batch.Pointer, Errors.NotNegative(index, nameof(index)), &native));
            return new State(native, Rules);
        }

        private static outflank_batch* Create(Rules rules, int numGames, BatchOptions options)
        {
            using var positions = Utf8.Optional(options.Positions == null ? null : string.Join("\n", options.Positions));
            using var opponent = Utf8.Optional(options.Opponent);
            var raw = new outflank_batch_options
            {
                size = (uint)sizeof(outflank_batch_options),
                threads = Errors.NotNegative(options.Threads, nameof(options.Threads)),
                seed = options.Seed,
                positions = positions.Start,
                positions_len = positions.Length,
                start = (int)options.Start,
                on_illegal = (int)options.OnIllegal,
                seat = (int)options.Seat,
                opponent = opponent.Start,
                opponent_len = opponent.Length,
                record = options.Record ? 1 : 0,
                borrow = options.Borrow ? 1 : 0,
            };
            using var game = Errors.NotNull(rules, nameof(rules)).Handle.Use();
            outflank_batch* native;
            Errors.Check(outflank_batch_new(game.Pointer, Errors.NotNegative(numGames, nameof(numGames)), &raw, &native));
            return native;
        }
    }
}
