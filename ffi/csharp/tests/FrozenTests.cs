using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using Outflank;
using static Check;

/// <summary>The public API, held against tests/frozen/csharp.txt.</summary>
public static class FrozenTests
{
    public static void NothingIsLostAndEveryAdditionIsListed()
    {
        var frozen = File.ReadAllLines("tests/frozen/csharp.txt");
        var found = typeof(State).Assembly.GetExportedTypes().SelectMany(Surface).OrderBy(line => line, StringComparer.Ordinal).ToList();
        Equal("", string.Concat(frozen.Except(found).Select(line => $"\nreleased programs use {line}")));
        Equal("", string.Concat(found.Except(frozen).Select(line => $"\n{line}")));
    }

    public static void TheLibraryHasThePackagesVersion() =>
        Contains($"\"version\": \"{Library.Version}\"", File.ReadAllText("ffi/unity/package.json"));

    private static IEnumerable<string> Surface(Type type)
    {
        var interfaces = type.IsEnum ? Type.EmptyTypes : type.GetInterfaces().Except(type.BaseType.GetInterfaces());
        foreach (var parent in interfaces.Append(type.IsEnum ? Enum.GetUnderlyingType(type) : type.BaseType))
        {
            yield return $"{type.Name} : {Name(parent)}";
        }
        foreach (var member in type.GetMembers(BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly))
        {
            string name = $"{type.Name}.{member.Name}";
            switch (member)
            {
                case FieldInfo field when !field.IsSpecialName:
                    yield return field.IsLiteral ? $"{name} = {field.GetRawConstantValue()}" : $"{name}: {Name(field.FieldType)}";
                    break;
                case MethodBase method:
                    string result = method is MethodInfo returning ? $": {Name(returning.ReturnType)}" : "";
                    yield return $"{name}({string.Join(", ", method.GetParameters().Select(Describe))}){result}{(method.IsStatic ? ", static" : "")}";
                    break;
            }
        }
    }

    private static string Describe(ParameterInfo parameter) =>
        $"{Name(parameter.ParameterType)} {parameter.Name}{(parameter.IsOptional ? $" = {parameter.RawDefaultValue ?? "default"}" : "")}";

    private static string Name(Type type) =>
        type.IsGenericType ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(Name))}>" : type.Name;
}
