#nullable enable
using System;
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    // Questions about the board. Lists are sorted by rank and then file, and fit a span of Files * Ranks.
    public sealed unsafe partial class State
    {
        private static readonly Query<outflank_state, int, Piece>
            ReadPieces = (s, _, b, c, n) => outflank_state_pieces(s, (outflank_piece*)b, c, n);

        private static readonly Query<outflank_state, Square, Square>
            ReadTargets = (s, from, b, c, n) => outflank_state_targets(s, from.Raw, (outflank_square*)b, c, n);

        private static readonly Query<outflank_state, int, Square>
            ReadEngaged = (s, _, b, c, n) => outflank_state_engaged(s, (outflank_square*)b, c, n),
            ReadCovered = (s, player, b, c, n) => outflank_state_covered(s, player, (outflank_square*)b, c, n),
            ReadThreats = (s, player, b, c, n) => outflank_state_threats(s, player, (outflank_square*)b, c, n);

        private static readonly Query<outflank_state, int, int>
            ReadWires = (s, _, b, c, n) => outflank_state_wires(s, b, c, n);

        /// <summary>What stands on a square; null if it is empty or off the board.</summary>
        public Piece? PieceAt(Square square)
        {
            if (!OnBoard(square))
            {
                return null;
            }
            using var state = Handle.Use();
            outflank_piece piece;
            Errors.Check(outflank_state_piece_at(state.Pointer, square.Raw, &piece));
            return piece.player == OUTFLANK_NONE ? null : new Piece(piece);
        }

        /// <summary>Every piece on the board.</summary>
        public Piece[] Pieces() => Handle.ToArray(ReadPieces, 0);

        /// <inheritdoc cref="Pieces()"/>
        public int Pieces(Span<Piece> buffer) => Handle.Fill(ReadPieces, 0, buffer);

        /// <summary>The squares on which the piece on a square can legally act now; none from off the board.</summary>
        public Square[] Targets(Square from) => OnBoard(from) ? Handle.ToArray(ReadTargets, from) : Array.Empty<Square>();

        /// <inheritdoc cref="Targets(Square)"/>
        public int Targets(Square from, Span<Square> buffer) => OnBoard(from) ? Handle.Fill(ReadTargets, from, buffer) : 0;

        /// <summary>The engaged pieces of both sides (M13). There are none in Bayonet.</summary>
        public Square[] Engaged() => Handle.ToArray(ReadEngaged, 0);

        /// <inheritdoc cref="Engaged()"/>
        public int Engaged(Span<Square> buffer) => Handle.Fill(ReadEngaged, 0, buffer);

        /// <summary>The squares in range of a player's archers and horse archers (M12). There are none in Bayonet.</summary>
        public Square[] Covered(Player by) => Handle.ToArray(ReadCovered, (int)by);

        /// <inheritdoc cref="Covered(Player)"/>
        public int Covered(Player by, Span<Square> buffer) => Handle.Fill(ReadCovered, (int)by, buffer);

        /// <summary>The enemy pieces that threaten a player's Leader (M21). There are none in Bayonet.</summary>
        public Square[] Threats(Player to) => Handle.ToArray(ReadThreats, (int)to);

        /// <inheritdoc cref="Threats(Player)"/>
        public int Threats(Player to, Span<Square> buffer) => Handle.Fill(ReadThreats, (int)to, buffer);

        /// <summary>For each wire, the number of ranks on White's side of it (B2). There are none in Manevar.</summary>
        public int[] Wires() => Handle.ToArray(ReadWires, 0);

        /// <inheritdoc cref="Wires()"/>
        public int Wires(Span<int> buffer) => Handle.Fill(ReadWires, 0, buffer);

        /// <summary>A player's clock (B12); null while it does not run, and in Manevar.</summary>
        public int? Clock(Player player)
        {
            using var state = Handle.Use();
            int clock;
            Errors.Check(outflank_state_clock(state.Pointer, (int)player, &clock));
            return clock == OUTFLANK_NONE ? null : clock;
        }

        private bool OnBoard(Square square) => (uint)square.File < Rules.Files && (uint)square.Rank < Rules.Ranks;
    }
}
