//! Bar charts as SVG.

use crate::document::{Chart, figure};
use anyhow::Result;
use plotters::prelude::*;

/// From Okabe and Ito's palette for colour-blind readers, after a grey for published figures.
pub const COLOURS: [RGBColor; 5] = [
    RGBColor(176, 183, 192),
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
];

pub fn draw(chart: &Chart) -> Result<String> {
    let values = chart.series.iter().flat_map(|(_, values)| values.iter().flatten().copied());
    let top = values.filter(|value| value.is_finite()).fold(1e-9, f64::max).min(1e12) * 1.08;
    let groups = chart.categories.len().max(1);
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (480, 290)).into_drawing_area();
        let mut plot = ChartBuilder::on(&area)
            .margin(8)
            .x_label_area_size(44)
            .y_label_area_size(62)
            .build_cartesian_2d(-0.5..groups as f64 - 0.5, 0.0..top)?;
        let category = |x: &f64| {
            let name =
                chart.categories.get(x.round() as usize).filter(|_| (x - x.round()).abs() < 0.01);
            name.cloned().unwrap_or_default()
        };
        plot.configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .x_labels(groups)
            .y_labels(6)
            .x_label_formatter(&category)
            .y_label_formatter(&|y| figure(*y))
            .x_desc(&chart.x_label)
            .y_desc(&chart.y_label)
            .label_style(("sans-serif", 16))
            .draw()?;
        let width = 0.8 / chart.series.len() as f64;
        for (index, ((_, values), colour)) in
            chart.series.iter().zip(COLOURS.iter().cycle()).enumerate()
        {
            plot.draw_series(values.iter().enumerate().filter_map(|(group, value)| {
                let left = group as f64 - 0.4 + index as f64 * width;
                Some(Rectangle::new(
                    [(left, 0.0), (left + 0.92 * width, (*value)?.min(top))],
                    colour.filled(),
                ))
            }))?;
        }
        area.present()?;
    }
    Ok(svg)
}
