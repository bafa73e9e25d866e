//! The plots' values as CSV.

use std::{ops::Range, time::Duration};

use boardbench_core::Recording;
use boardbench_hal::Instant;

use super::charts::Chart;

/// The period at which the carriage is recorded.
const PERIOD: Duration = Duration::from_millis(10);

/// Writes a row for each 10 ms of the span. A heading begins with its chart's title, so a global's
/// name cannot be taken for a formula.
pub(super) fn csv(
    recording: &Recording,
    charts: &[Chart],
    span: Range<Instant>,
) -> csv::Result<Vec<u8>> {
    let columns =
        || charts.iter().flat_map(|chart| chart.curves.iter().map(move |curve| (chart, curve)));
    let mut table = csv::Writer::from_writer(Vec::new());
    let headings =
        columns().map(|(chart, (name, _))| match (*name, chart.title.split_once(", ")) {
            ("", _) => chart.title.clone(),
            (name, Some((quantity, unit))) => format!("{quantity} {name}, {unit}"),
            (name, None) => format!("{} {name}", chart.title),
        });
    table.write_record(["Time, s".to_owned()].into_iter().chain(headings))?;
    let mut time =
        Instant::from_nanos(span.start.nanos().next_multiple_of(PERIOD.as_nanos() as u64));
    while time <= span.end.min(recording.summary().end) {
        let values = columns().map(|(chart, (_, signal))| {
            signal.value(recording, time).map(|value| chart.text(value)).unwrap_or_default()
        });
        table.write_record([format!("{:.2}", time.seconds())].into_iter().chain(values))?;
        time = time + PERIOD;
    }
    table.into_inner().map_err(|error| error.into_error().into())
}

#[cfg(test)]
mod tests {
    use boardbench_draw::replay_state::instant_at;

    use super::{super::charts::charts, *};
    use crate::viewing::ViewSource;

    #[test]
    fn the_table_has_each_curve_at_each_moment() {
        let source = ViewSource::read("built-in/gantry/robotc/first-turn.toml".as_ref(), &[], None);
        let recording = source.unwrap().into_recording();
        let mut charts = charts(&recording);
        charts.push(Chart::of_global("humanY"));
        let second = recording.summary().end.seconds().floor();
        let span = instant_at(second - 0.001)..instant_at(second + 0.02);
        let bytes = csv(&recording, &charts, span).unwrap();
        insta::assert_snapshot!(String::from_utf8(bytes).unwrap());
    }
}
