//! A scene as pixels.

use svgtypes::{SimplePathSegment, SimplifyingPathParser};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::scene::Scene;
use super::shape::{Colour, Shape};
use crate::state::State;

/// A picture as pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// In pixels: 48 for each file, and 48 for the frame.
    pub width: usize,
    /// In pixels: 48 for each rank, and 48 for the frame.
    pub height: usize,
    /// Red, green and blue bytes, row by row from the top: an array of `[height, width, 3]`.
    pub pixels: Vec<u8>,
}

pub(super) fn rgb(state: &State) -> Image {
    let scene = Scene::new(state);
    let mut canvas = Pixmap::new(scene.width as u32, scene.height as u32)
        .expect("a board is neither empty nor huge");
    for mark in &scene.marks {
        let place = Transform::from_translate(mark.x as f32, mark.y as f32);
        mark.symbol.shapes().iter().for_each(|shape| draw(&mut canvas, shape, place));
    }
    // The board is opaque, so alpha can be dropped.
    let rgba = canvas.data().as_chunks::<4>().0.iter();
    let pixels: Vec<_> = rgba.map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let (width, height) = (scene.width as usize, scene.height as usize);
    Image { width, height, pixels: pixels.into_flattened() }
}

fn draw(canvas: &mut Pixmap, shape: &Shape, place: Transform) {
    let Some(path) = parse(&shape.path) else { return };
    if let Some(colour) = shape.fill {
        canvas.fill_path(&path, &paint(colour), FillRule::Winding, place, None);
    }
    if let Some((colour, width)) = shape.stroke {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        canvas.stroke_path(&path, &paint(colour), &stroke, place, None);
    }
}

fn paint(Colour(rgba): Colour) -> Paint<'static> {
    let [red, green, blue, alpha] = rgba.to_be_bytes();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn parse(text: &str) -> Option<Path> {
    let mut path = PathBuilder::new();
    for segment in SimplifyingPathParser::from(text) {
        match segment.ok()? {
            SimplePathSegment::MoveTo { x, y } => path.move_to(x as f32, y as f32),
            SimplePathSegment::LineTo { x, y } => path.line_to(x as f32, y as f32),
            SimplePathSegment::Quadratic { x1, y1, x, y } => {
                path.quad_to(x1 as f32, y1 as f32, x as f32, y as f32);
            }
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                path.cubic_to(x1 as f32, y1 as f32, x2 as f32, y2 as f32, x as f32, y as f32);
            }
            SimplePathSegment::ClosePath => path.close(),
        }
    }
    path.finish()
}
