//! Reports in the JUnit XML that CI services read.

use super::report::{Report, Verdict};
use crate::render::escape;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

impl Report {
    /// The report as JUnit XML, with a test suite for each file.
    pub fn to_junit(&self) -> String {
        let counts = |checks: &[Verdict]| {
            let failed = checks.iter().filter(|check| !check.failures.is_empty()).count();
            format!(r#"tests="{}" failures="{failed}" errors="0""#, checks.len())
        };
        let mut lines = vec![DECLARATION.into(), format!("<testsuites {}>", counts(&self.checks))];
        for suite in self.checks.chunk_by(|a, b| a.file == b.file) {
            let file = escape(&suite[0].file);
            lines.push(format!(r#"  <testsuite name="{file}" {}>"#, counts(suite)));
            for check in suite {
                let (name, line) = (escape(&check.title()), check.line);
                let case =
                    format!(r#"name="{name}" classname="{file}" file="{file}" line="{line}""#);
                lines.push(match check.failures.first() {
                    None => format!("    <testcase {case}/>"),
                    Some(first) => format!(
                        r#"    <testcase {case}><failure message="{}">{}</failure></testcase>"#,
                        escape(&format!("expected: {}; actual: {}", first.expected, first.actual)),
                        escape(&check.to_string()),
                    ),
                });
            }
            lines.push("  </testsuite>".into());
        }
        lines.join("\n") + "\n</testsuites>\n"
    }
}

/// The report of a run that did not come to its end, so that no earlier report is left to stand.
#[cfg(feature = "cli")]
pub(crate) fn junit_of_error(error: &str) -> String {
    let (counts, message) = (r#"tests="1" failures="0" errors="1""#, escape(error));
    format!(
        r#"{DECLARATION}
<testsuites {counts}>
  <testsuite name="outflank check" {counts}>
    <testcase name="reading the checks" classname="outflank check"><error message="{message}"/></testcase>
  </testsuite>
</testsuites>
"#
    )
}
