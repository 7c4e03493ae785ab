//! Helm keeps a revision in one Secret, which holds at most 1 MiB: the chart without its subcharts,
//! the values and all that it rendered, as base64 of gzip of JSON.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::bufread::GzEncoder;
use serde_json::json;

use crate::input::MIB;
use crate::tools::helm::engine::release::ReleaseCheck;
use crate::tools::helm::engine::release::objects::NextObjects;
use crate::tools::helm::engine::render::Chart;
use crate::tools::helm::engine::{Intent, ReleaseInputs};

/// What is 1 MiB in base64.
const MOST_COMPRESSED: u64 = MIB as u64 / 4 * 3;
/// Helm stores what these say, without their comments.
const PARSED: [&str; 3] = ["Chart.yaml", "Chart.lock", "values.yaml"];

pub(super) fn refusal(check: &ReleaseCheck<'_>, next: &NextObjects) -> Option<String> {
    let (Some(chart), Some(Intent::Chart(intent))) = (&next.chart, &check.release.intent) else {
        return None;
    };
    let record = record_of(chart, &intent.inputs, next);
    let fits = |level| {
        let mut compressed = GzEncoder::new(record.as_bytes(), level);
        std::io::copy(&mut compressed, &mut std::io::sink()).is_ok_and(|it| it <= MOST_COMPRESSED)
    };
    // Helm compresses as well as it can, which is slow and seldom needed to tell.
    if record.len() as u64 <= MOST_COMPRESSED
        || fits(Compression::fast())
        || fits(Compression::best())
    {
        return None;
    }
    let (largest, _) = stored_files(chart).max_by_key(|(_, content)| content.len())?;
    Some(format!(
        "Helm stores the chart and its render in one Secret, and they exceed its 1 MiB (\"data: \
         Too long\"). The largest file is `{}`. List what the chart does not need in .helmignore, or \
         move it into a subchart.",
        largest.display()
    ))
}

fn stored_files(chart: &Chart) -> impl Iterator<Item = (&Path, &[u8])> {
    chart.files().filter(|(path, _)| {
        !path.starts_with("charts") && !PARSED.iter().any(|name| *path == Path::new(name))
    })
}

/// It lacks only the layout and the comments of the render, so the real one is no smaller.
fn record_of(chart: &Chart, inputs: &ReleaseInputs, next: &NextObjects) -> String {
    let files = stored_files(chart)
        .map(|(path, content)| json!({"name": path.to_string_lossy(), "data": BASE64_STANDARD.encode(content)}));
    let rendered = next.objects.iter().filter(|it| !it.is_from_crds());
    let rendered = rendered.map(|it| crate::kubernetes::body::to_object(&it.id, &it.body).expose());
    json!([
        Vec::from_iter(files),
        chart.defaults.expose(),
        inputs.values.expose(),
        Vec::from_iter(rendered),
    ])
    .to_string()
}
