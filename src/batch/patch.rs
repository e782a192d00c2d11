//! Masks that are patched in place. A step changes about one value in a hundred of Manevar's.

use crate::base::out::Out;

/// Where some consecutive rows of a mask have their ones.
#[derive(Default)]
pub(super) struct Ones(Vec<u32>);

/// A copy of a batch has written no mask.
impl Clone for Ones {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Ones {
    /// Makes `mask` show these lists. It is `kept` if it is as the last call left it.
    pub fn write<'a>(
        &mut self,
        mut mask: Out<'_, i8>,
        kept: bool,
        width: usize,
        lists: impl Iterator<Item = &'a [u16]>,
    ) {
        if kept {
            mask.scatter(&self.0, 0);
        } else {
            mask = mask.fill(0).into();
        }
        self.0.clear();
        for (ids, start) in lists.zip((0..).step_by(width)) {
            self.0.extend(ids.iter().map(|&id| start + u32::from(id)));
        }
        mask.scatter(&self.0, 1);
    }
}
