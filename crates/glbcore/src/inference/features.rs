//! What flows between the layers of a network.

/// Some numbers for each cell of a square picture, row by row, or for each member of a list.
#[derive(Debug, Clone)]
pub struct Features {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Features {
    pub fn from_cells<'a>(width: usize, cells: impl Iterator<Item = &'a [f32]>) -> Self {
        let mut values = Vec::with_capacity(cells.size_hint().0 * width);
        cells.for_each(|cell| values.extend_from_slice(cell));
        Self { width, values }
    }

    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    /// Of a picture.
    pub fn side(&self) -> usize {
        self.count().isqrt()
    }

    #[inline]
    pub fn cell(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    /// One cell of `other` is added to every cell.
    pub fn plus(mut self, other: &Self) -> Self {
        for values in self.values.chunks_mut(other.values.len()) {
            values.iter_mut().zip(&other.values).for_each(|(value, other)| *value += other);
        }
        self
    }

    pub fn times(mut self, factor: f32) -> Self {
        self.values.iter_mut().for_each(|value| *value *= factor);
        self
    }

    pub fn rectified(mut self) -> Self {
        self.values.iter_mut().for_each(|value| *value = value.max(0.0));
        self
    }

    /// As one cell.
    pub fn mean(&self) -> Self {
        let of_channel = |channel: usize| self.values[channel..].iter().step_by(self.width).sum::<f32>();
        Self { width: self.width, values: (0..self.width).map(|it| of_channel(it) / self.count() as f32).collect() }
    }

    /// With twice the side.
    pub fn doubled(&self) -> Self {
        let side = self.side();
        let cells = (0..4 * side * side).map(|it| self.cell(it / (4 * side) * side + it % (2 * side) / 2));
        Self::from_cells(self.width, cells)
    }
}
