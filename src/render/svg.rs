//! A scene as SVG.

use super::escape;
use super::scene::{self, Mark, Scene};
use super::shape::{Colour, Shape};
use super::symbol::Symbol;
use crate::state::State;

pub(super) fn svg(state: &State) -> String {
    let scene = Scene::new(state);
    let title = escape(&format!("{}. {}", state.rules(), scene::status(state)));
    let marks: String = scene.marks.iter().map(place).collect();
    format!("{}\n<title>{title}</title>\n{marks}</svg>\n", start_tag(&scene))
}

fn place(&Mark { symbol, x, y }: &Mark) -> String {
    format!("<g transform=\"translate({x} {y})\">{}</g>\n", elements(symbol))
}

pub(super) fn start_tag(Scene { width, height, .. }: &Scene) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" fill=\"none\" stroke-linecap=\"round\" \
         stroke-linejoin=\"round\">"
    )
}

/// A symbol's paths. A piece has its name too, which viewers show under the pointer.
pub(super) fn elements(symbol: Symbol) -> String {
    let name = match symbol {
        Symbol::Piece(piece) => format!("<title>{piece}</title>"),
        _ => String::new(),
    };
    name + &symbol.shapes().iter().map(path).collect::<String>()
}

fn path(shape: &Shape) -> String {
    let fill = shape.fill.map(|colour| paint("fill", colour)).unwrap_or_default();
    let stroke = |(colour, width)| format!("{} stroke-width=\"{width}\"", paint("stroke", colour));
    format!("<path d=\"{}\"{fill}{}/>", shape.path, shape.stroke.map(stroke).unwrap_or_default())
}

fn paint(property: &str, Colour(rgba): Colour) -> String {
    let colour = format!(" {property}=\"#{:06x}\"", rgba >> 8);
    match rgba as u8 {
        u8::MAX => colour,
        alpha => format!("{colour} {property}-opacity=\"{:.2}\"", f32::from(alpha) / 255.0),
    }
}
