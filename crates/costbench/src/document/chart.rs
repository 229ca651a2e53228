//! Charts as SVG.

use crate::document::{Chart, figure};
use anyhow::Result;
use plotters::prelude::*;

const GREYS: [RGBColor; 3] =
    [RGBColor(196, 202, 210), RGBColor(140, 148, 160), RGBColor(90, 98, 110)];
/// Okabe and Ito's palette for colour-blind readers, and two more of Paul Tol's.
const COLOURS: [RGBColor; 10] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(221, 204, 119),
    RGBColor(136, 34, 85),
    RGBColor(51, 34, 136),
];

/// One for each series, in order.
pub fn colours(chart: &Chart) -> impl Iterator<Item = RGBColor> {
    GREYS.into_iter().cycle().take(chart.published).chain(COLOURS.into_iter().cycle())
}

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
            .x_labels(groups.min(8))
            .y_labels(6)
            .x_label_formatter(&category)
            .y_label_formatter(&|y| figure(*y))
            .x_desc(&chart.x_label)
            .y_desc(&chart.y_label)
            .label_style(("sans-serif", 16))
            .draw()?;
        let width = 0.8 / chart.series.len() as f64;
        for (index, ((_, values), colour)) in chart.series.iter().zip(colours(chart)).enumerate() {
            let points =
                (0..).zip(values).filter_map(|(x, y)| Some((f64::from(x), (*y)?.min(top))));
            if chart.has_lines {
                plot.draw_series([PathElement::new(
                    points.clone().collect::<Vec<_>>(),
                    colour.stroke_width(2),
                )])?;
                plot.draw_series(points.map(|point| Circle::new(point, 3, colour.filled())))?;
            } else {
                plot.draw_series(points.map(|(x, y)| {
                    let left = x - 0.4 + index as f64 * width;
                    Rectangle::new([(left, 0.0), (left + 0.92 * width, y)], colour.filled())
                }))?;
            }
        }
        area.present()?;
    }
    Ok(svg)
}
