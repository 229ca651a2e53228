//! The README's chart: each library's speed in AES-128-GCM, against the message's size.

use anyhow::{Result, ensure};
use plotters::prelude::*;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use xshell::Shell;

const OUTPUT: &str = "docs/speed.svg";
const OURS: &str = "blockciphers";
const FONT: (&str, u32) = ("sans-serif", 17);

pub fn draw(sh: &Shell, record: &Path) -> Result<()> {
    let record: Value = serde_json::from_str(&sh.read_file(record)?)?;
    let lines = lines(&record);
    ensure!(
        lines.len() > 1 && lines.contains_key(OURS),
        "the record does not have AES-128-GCM encryption by us and by a peer"
    );
    let points = || lines.values().flatten();
    let longest = points().map(|point| point.0).fold(0.0, f64::max);
    let fastest = points().map(|point| point.1).fold(0.0, f64::max);

    let path = sh.current_dir().join(OUTPUT);
    let area = SVGBackend::new(&path, (820, 380)).into_drawing_area();
    area.fill(&WHITE)?;
    let title =
        format!("AES-128-GCM on {}", record["machine"]["label"].as_str().unwrap_or("one core"));
    let mut chart = ChartBuilder::on(&area)
        .caption(title, FONT)
        .margin(14)
        .x_label_area_size(46)
        .y_label_area_size(52)
        // The legend stands past the longest size, where it hides no line.
        .build_cartesian_2d((16.0..24.0 * longest).log_scale().base(4.0), 0.0..1.08 * fastest)?;
    (chart.configure_mesh().max_light_lines(0).label_style(FONT))
        .x_label_formatter(&|bytes| {
            if *bytes <= longest { format!("{bytes:.0}") } else { String::new() }
        })
        .y_label_formatter(&|speed| format!("{speed:.1}"))
        .x_desc("Bytes in a message")
        .y_desc("GB/s")
        .draw()?;
    for (index, (&name, points)) in lines.iter().enumerate() {
        let style = match name {
            OURS => BLACK.stroke_width(4),
            _ => Palette99::pick(index + 3).stroke_width(2),
        };
        (chart.draw_series([PathElement::new(points.clone(), style)])?.label(name))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    (chart.configure_series_labels().position(SeriesLabelPosition::MiddleRight))
        .background_style(WHITE)
        .label_font((FONT.0, 13))
        .draw()?;
    area.present()?;
    println!("Wrote {OUTPUT}");
    Ok(())
}

/// Each library's bytes and GB/s, by rising size.
fn lines(record: &Value) -> BTreeMap<&str, Vec<(f64, f64)>> {
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for m in record["measurements"].as_array().into_iter().flatten() {
        if [&m["cipher"], &m["mode"], &m["op"]] == ["aes-128", "gcm", "encrypt"]
            && let (Some(name), Some(bytes), Some(nanoseconds)) =
                (m["implementation"].as_str(), m["bytes"].as_f64(), m["median_ns"].as_f64())
        {
            lines.entry(name).or_default().push((bytes, bytes / nanoseconds));
        }
    }
    lines.values_mut().for_each(|points| points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    lines
}
