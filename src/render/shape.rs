//! Filled and stroked paths: all that a picture is made of.

use std::borrow::Cow;

/// `0xRRGGBBAA`.
#[derive(Clone, Copy)]
pub(super) struct Colour(pub u32);

/// A path, filled and then stroked with round ends and corners.
pub(super) struct Shape {
    /// In the syntax of SVG.
    pub path: Cow<'static, str>,
    pub fill: Option<Colour>,
    /// With its width.
    pub stroke: Option<(Colour, f32)>,
}

impl Shape {
    pub fn solid(path: impl Into<Cow<'static, str>>, fill: Colour) -> Self {
        Self { path: path.into(), fill: Some(fill), stroke: None }
    }

    pub fn line(path: impl Into<Cow<'static, str>>, colour: Colour, width: f32) -> Self {
        Self { path: path.into(), fill: None, stroke: Some((colour, width)) }
    }

    pub fn outlined(self, colour: Colour, width: f32) -> Self {
        Self { stroke: Some((colour, width)), ..self }
    }
}

pub(super) fn circle(x: f32, y: f32, radius: f32) -> String {
    let (left, across) = (x - radius, 2.0 * radius);
    let half = format!("a{radius} {radius} 0 1 0");
    format!("M{left} {y}{half} {across} 0{half} -{across} 0Z")
}

/// Straight lines through some points, to a tenth of a unit.
pub(super) fn polyline(points: impl IntoIterator<Item = (f32, f32)>) -> String {
    let points: Vec<_> = points.into_iter().map(|(x, y)| format!("{x:.1} {y:.1}")).collect();
    format!("M{}", points.join("L"))
}
