//! How close each claim came to its bound.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Area, COLOURS, Drawn, GREY, INK, LETTER, Plot, RULE, UNIT};
use super::canvas::{anchored, brief, font, stroke};
use super::clipped;
use crate::claim::Verdict;
use crate::engine::Check;

/// Pixels of a bar's row, and below the bars.
const ROW: i32 = 20;
const AXIS: i32 = 42;
/// Pixels to the right of the bars, for their values.
const VALUES: i32 = 78;
/// Letters of a claim's name.
const NAME: usize = 28;
/// Where a longer bar is cut off.
const LONGEST: f64 = 2.0;

pub(super) struct Bars<'a>(pub(super) Vec<&'a Check>);

impl Plot for Bars<'_> {
    fn description(&self) -> String {
        "The ratio of the two sides of each claim".to_owned()
    }

    fn height(&self, _: i32) -> i32 {
        ROW * self.0.len() as i32 + AXIS
    }

    fn draw(&self, area: &Area, _: i32) -> Drawn {
        let Self(checks) = self;
        let letters = checks.iter().map(|check| check.id.len().min(NAME)).max().unwrap_or(0);
        let end = checks.iter().map(|check| check.ratio.min(LONGEST)).fold(1.0, f64::max);
        let rows = checks.len() as f64;
        let mut chart = ChartBuilder::on(area)
            .margin_left((letters as i32 * LETTER + 16) * UNIT)
            .margin_right(VALUES * UNIT)
            .x_label_area_size(AXIS * UNIT)
            .build_cartesian_2d(0.0..end, -rows..0.0)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .x_labels(4)
            .max_light_lines(0)
            .bold_line_style(stroke(RULE, 4))
            .axis_style(stroke(GREY, 4))
            .set_all_tick_mark_size(4 * UNIT)
            .label_style(font())
            .x_label_formatter(&|ratio| brief(*ratio))
            .x_desc("lhs / rhs")
            .draw()?;
        for (check, row) in checks.iter().zip(0..) {
            let (colour, sign) = match check.verdict {
                Verdict::Violated => (COLOURS[1], " ✗"),
                Verdict::Holds if !check.vacuous => (COLOURS[0], ""),
                Verdict::Holds => (GREY, ""),
                _ => (GREY, " ?"),
            };
            let y = -0.5 - f64::from(row);
            let length = check.ratio.clamp(0.0, end);
            chart.draw_series([Rectangle::new(
                [(0.0, y + 0.3), (length, y - 0.3)],
                colour.filled(),
            )])?;
            let left = chart.backend_coord(&(0.0, y));
            let right = chart.backend_coord(&(end, y));
            let name = clipped(&check.id, NAME);
            let value = brief(check.ratio) + sign;
            area.draw_text(&name, &anchored(HPos::Right), (left.0 - 6 * UNIT, left.1))?;
            area.draw_text(&value, &anchored(HPos::Left), (right.0 + 6 * UNIT, right.1))?;
        }
        chart.draw_series([PathElement::new([(1.0, 0.0), (1.0, -rows)], stroke(INK, 4))]).map(drop)
    }
}
