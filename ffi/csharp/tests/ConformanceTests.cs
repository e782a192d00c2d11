using System;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;
using System.Xml.Linq;
using Outflank;
using static Check;

/// <summary>Every case of tests/conformance/.</summary>
public static class ConformanceTests
{
    public static void EveryCase()
    {
        var lines = Directory.GetFiles("tests/conformance", "*.jsonl").SelectMany(File.ReadLines).ToList();
        True(lines.Count >= 1011, "finding every case");
        foreach (string line in lines)
        {
            try
            {
                Run(XElement.Load(JsonReaderWriterFactory.CreateJsonReader(Encoding.UTF8.GetBytes(line), XmlDictionaryReaderQuotas.Max)));
            }
            catch (Exception failure)
            {
                throw new Exception(line, failure);
            }
        }
    }

    private static void Run(XElement json)
    {
        var houseRules = json.Element("rules").Elements().Select(rule => $"\"{rule.Name}\": {(Kind(rule) == "string" ? $"\"{rule.Value}\"" : rule.Value)}");
        var rules = new Rules(json.Element("game").Value, $"{{{string.Join(", ", houseRules)}}}");
        string position = json.Element("position").Value;
        if (json.Element("refused")?.Value == "true")
        {
            Throws<InvalidPositionException>(() => new State(rules, position));
            return;
        }
        using var state = new State(rules, position);
        Equal(position, state.Position);
        if (json.Element("legal") is XElement legal)
        {
            Same(legal.Elements().Select(move => move.Value).OrderBy(text => text, StringComparer.Ordinal),
                state.LegalMoves().Select(move => move.Text).OrderBy(text => text, StringComparer.Ordinal));
        }
        if (json.Element("outcome") is XElement outcome)
        {
            Equal(outcome.Element("reason")?.Value, state.Outcome?.ReasonName);
            Equal(outcome.Element("reason")?.Value.Replace("_", ""), state.Outcome?.Reason.ToString().ToLowerInvariant());
            Equal(outcome.Element("winner")?.Value ?? "", state.Outcome?.Winner?.ToString().ToLowerInvariant() ?? "");
        }
        int depth = 0;
        foreach (var nodes in json.Elements("perft").Elements())
        {
            Equal((ulong)nodes, state.Perft(++depth));
        }
        if (json.Element("action") is XElement action)
        {
            state.Apply(action.Value);
            Equal(json.Element("next").Value, state.Position);
        }
    }

    private static string Kind(XElement value) => value.Attribute("type")?.Value ?? "string";
}
