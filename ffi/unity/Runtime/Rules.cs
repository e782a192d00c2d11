#nullable enable
using System;
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>A game and its house rules. It never changes, and needs no disposing.</summary>
    public sealed unsafe class Rules : IEquatable<Rules>
    {
        internal readonly Handle<outflank_rules> Handle;
        private readonly outflank_shape shape;

        /// <param name="game">"bayonet" or "manevar".</param>
        /// <param name="houseRules">A JSON object such as {"mate": "off"}; null for the standard game.</param>
        /// <exception cref="InvalidRulesException">The game, a house rule or its value is unknown.</exception>
        public Rules(string game, string? houseRules = null) : this(Create(game, houseRules)) { }

        internal Rules(outflank_rules* native)
        {
            Handle = new Handle<outflank_rules>(native, nameof(Rules), r => outflank_rules_free(r));
            var read = Handle.Get(new outflank_shape { size = (uint)sizeof(outflank_shape) }, (r, v) => outflank_rules_shape(r, v));
            shape = read;
            Game = Utf8.Read(read.game);
        }

        /// <summary>"bayonet" or "manevar".</summary>
        public string Game { get; }

        /// <summary>The value of every house rule, as a JSON object that the constructor reads.</summary>
        public string HouseRules => Handle.Text((r, _, b, c, n) => outflank_rules_house_rules(r, b, c, n), 0);

        /// <summary>The board's width.</summary>
        public int Files => (int)shape.files;

        /// <summary>The board's height.</summary>
        public int Ranks => (int)shape.ranks;

        /// <summary>The planes of an observation.</summary>
        public int ObservationPlanes => (int)shape.observation_planes;

        /// <summary>The values in an observation: planes × ranks × files.</summary>
        public int ObservationLen => (int)shape.observation_len;

        /// <summary>The planes that action ids map onto.</summary>
        public int ActionPlanes => (int)shape.action_planes;

        /// <summary>The number of action ids, and the length of a mask.</summary>
        public int NumActions => (int)shape.num_actions;

        /// <summary>No position has more legal actions than this.</summary>
        public int MaxLegalActions => (int)shape.max_legal_actions;

        /// <summary>The bytes of a packed position. See <see cref="State.ToPacked"/>.</summary>
        public int PackedSize => (int)shape.packed_size;

        /// <summary>For each action id, the id of the same action mirrored left to right.</summary>
        public ushort[] MirroredActions() =>
            Handle.ToArray<outflank_rules, int, ushort>((r, _, b, c, n) => outflank_rules_mirrored_actions(r, b, c, n), 0);

        /// <summary>Whether the game and every house rule are the same.</summary>
        public bool Equals(Rules? other) => other != null && Game == other.Game && HouseRules == other.HouseRules;

        /// <inheritdoc/>
        public override bool Equals(object? other) => Equals(other as Rules);

        /// <inheritdoc/>
        public override int GetHashCode() => ToString().GetHashCode();

        /// <summary>The game and its house rules.</summary>
        public override string ToString() => $"{Game} {HouseRules}";

        private static outflank_rules* Create(string game, string? houseRules)
        {
            Library.Load();
            using var name = new Utf8(game, nameof(game));
            using var json = Utf8.Optional(houseRules);
            outflank_rules* native;
            Errors.Check(outflank_rules_new(name.Start, name.Length, json.Start, json.Length, &native));
            return native;
        }
    }
}
