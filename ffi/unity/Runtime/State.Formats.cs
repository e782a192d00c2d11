#nullable enable
using System;
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    // Saved games, records and pictures.
    public sealed unsafe partial class State
    {
        private delegate int Parser(byte* text, nuint length, outflank_state** state);

        /// <summary>The game that <see cref="ToJson"/> saved.</summary>
        /// <exception cref="OutflankException">The JSON, its rules, its position or an action is refused.</exception>
        public static State FromJson(string json) => Parse(json, nameof(json), (t, n, s) => outflank_state_from_json(t, n, s));

        /// <summary>Replays one record, and gives its last state with the whole history.</summary>
        /// <exception cref="OutflankException">As for <see cref="FromJson"/>, or the outcome is wrong.</exception>
        public static State FromRecord(string record) => Parse(record, nameof(record), (t, n, s) => outflank_state_from_record(t, n, s));

        /// <summary>A game at a position of <see cref="ToPacked"/>.</summary>
        /// <exception cref="InvalidPositionException">The row is damaged, or is another game's.</exception>
        public static State FromPacked(Rules rules, ReadOnlySpan<byte> row)
        {
            using var game = Errors.NotNull(rules, nameof(rules)).Handle.Use();
            outflank_state* native;
            fixed (byte* bytes = &row.Start())
            {
                Errors.Check(outflank_state_from_packed(game.Pointer, bytes, (nuint)row.Length, &native));
            }
            return new State(native, rules);
        }

        /// <summary>The tags of a record, as a JSON object.</summary>
        public static string RecordTags(string record)
        {
            using var utf8 = new Utf8(record, nameof(record));
            return Buffers.Text((_, text, b, c, n) => outflank_record_tags(text.Start, text.Length, b, c, n), utf8);
        }

        /// <summary>The rules, the first position and the actions, as JSON that later versions read.</summary>
        public string ToJson() => Handle.Text((s, _, b, c, n) => outflank_state_to_json(s, b, c, n), 0);

        /// <summary>The position as a row of <see cref="Rules.PackedSize"/> bytes, which later versions read on any platform.</summary>
        public byte[] ToPacked() => Handle.ToArray<outflank_state, int, byte>((s, _, b, c, n) => outflank_state_to_packed(s, b, c, n), 0);

        /// <summary>The game as a record: one line of JSON, without the line's end.</summary>
        /// <param name="tags">A JSON object of whatever else there is to say, such as the players' names.</param>
        public string ToRecord(string? tags = null)
        {
            using var utf8 = Utf8.Optional(tags);
            return Handle.Text((s, text, b, c, n) => outflank_state_to_record(s, text.Start, text.Length, b, c, n), utf8);
        }

        /// <summary>The board as lines of text for a person to read, with ANSI colours if asked.</summary>
        public string ToText(bool colour = false) => Handle.Text((s, ansi, b, c, n) => outflank_state_to_text(s, ansi, b, c, n), colour ? 1 : 0);

        /// <summary>The board as an SVG picture.</summary>
        public string ToSvg() => Handle.Text((s, _, b, c, n) => outflank_state_to_svg(s, b, c, n), 0);

        /// <summary>The game as a self-contained web page that steps through it.</summary>
        public string ToHtml(string? title = null)
        {
            using var utf8 = Utf8.Optional(title);
            return Handle.Text((s, text, b, c, n) => outflank_state_to_html(s, text.Start, text.Length, b, c, n), utf8);
        }

        private static State Parse(string text, string parameter, Parser parse)
        {
            Library.Load();
            using var utf8 = new Utf8(text, parameter);
            outflank_state* native;
            Errors.Check(parse(utf8.Start, utf8.Length, &native));
            return new State(native, null);
        }
    }
}
