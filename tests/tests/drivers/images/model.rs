//! Random commands on random regions of every kind of image, against a model on the host.

use std::{array, env};

use clad::image::{D1, D1Array, D1Buffer, D2, D2Array, D3, ImageKind, Region};
use clad::memory::scope;
use clad::{Buffer, Image, Queue, Result};
use fastrand::Rng;

use super::{BYTES, Pixel, refused};

/// An image, and what it should hold.
struct Pair<K: ImageKind> {
    image: Image<Pixel, K>,
    model: Vec<Pixel>,
}

fn pixels(rng: &mut Rng, len: usize) -> Vec<Pixel> {
    (0..len).map(|_| rng.u32(..).to_le_bytes()).collect()
}

/// NVIDIA's driver refuses copies between a buffer and any layer of a 1D array but the first.
fn copies_with_buffers<K: ImageKind>() -> bool {
    K::TYPE != D1Array::TYPE || env::var("CLAD_TEST_DRIVER").as_deref() != Ok("nvidia")
}

impl<K: ImageKind<Axes = [usize; N]>, const N: usize> Pair<K> {
    fn new(queue: &Queue, rng: &mut Rng, size: [usize; N]) -> Result<Self> {
        let model = pixels(rng, size.iter().product());
        let image = Image::from_slice(queue, BYTES, size, &model)?;
        assert_eq!((image.size(), image.format()), (size, BYTES));
        Ok(Self { image, model })
    }

    /// A place for a region of `size`: its origin, and the positions of its pixels in the model.
    fn place(&self, rng: &mut Rng, size: [usize; N]) -> ([usize; N], Vec<usize>) {
        let whole = self.image.size();
        let origin: [usize; N] = array::from_fn(|axis| rng.usize(..=whole[axis] - size[axis]));
        let positions = (0..N).rev().fold(vec![0], |outer, axis| {
            let along = origin[axis]..origin[axis] + size[axis];
            outer.iter().flat_map(|outer| along.clone().map(move |inner| outer * whole[axis] + inner)).collect()
        });
        (origin, positions)
    }

    fn get(&self, positions: &[usize]) -> Vec<Pixel> {
        positions.iter().map(|position| self.model[*position]).collect()
    }

    /// Reads a region in one of the five ways.
    fn read(&mut self, queue: &Queue, way: u8, region: Region<N>, len: usize) -> Result<Vec<Pixel>> {
        let (image, mut host) = (&mut self.image, vec![Pixel::default(); len]);
        match way {
            0 => image.read(queue, region, &mut host)?,
            1 => scope(|scope| scope.read(queue, image, region, &mut host))?,
            2 => host = image.read_owned(queue, region, host)?.wait()?,
            3 => host = image.map(queue, region)?.rows().flatten().copied().collect(),
            _ => {
                let mut buffer = Buffer::zeroed(queue, len + 3)?;
                image.copy_to_buffer(queue, region, &mut buffer, 2..len + 2)?;
                buffer.read(queue, 2..len + 2, &mut host)?;
            }
        }
        Ok(host)
    }

    /// Writes a region in one of the five ways.
    fn write(&mut self, queue: &Queue, way: u8, region: Region<N>, host: &[Pixel]) -> Result<()> {
        let image = &mut self.image;
        match way {
            0 => image.write(queue, region, host),
            1 => scope(|scope| scope.write(queue, image, region, host)),
            2 => image.write_owned(queue, region, host.to_vec())?.wait().map(drop).map_err(Into::into),
            3 => {
                let mut mapping = image.map_mut(queue, region)?;
                mapping.rows_mut().flatten().zip(host).for_each(|(pixel, value)| *pixel = *value);
                mapping.unmap()
            }
            _ => image.copy_from_buffer(queue, region, &Buffer::from_slice(queue, &[&[[0; 4]], host].concat())?, 1..),
        }
    }

    fn step(&mut self, queue: &Queue, rng: &mut Rng) -> Result<()> {
        let whole = self.image.size();
        let size = whole.map(|axis| if rng.u8(..16) == 0 { 0 } else { rng.usize(1..=axis) });
        let ((origin, positions), action) = (self.place(rng, size), rng.u8(..13));
        let action = if [4, 9].contains(&action) && !copies_with_buffers::<K>() { action - 4 } else { action };
        let (region, len) = (Region::new(origin, size), positions.len());
        let about = format!("action {action} on {region:?} of {:?}", self.image);
        let mut written = pixels(rng, len);
        match action {
            0..5 => {
                written = self.get(&positions);
                assert_eq!(self.read(queue, action, region, len)?, written, "{about}");
            }
            5..10 => self.write(queue, action - 5, region, &written)?,
            10 => {
                let color = rng.u32(..).to_le_bytes();
                written.fill(color);
                self.image.fill(queue, region, color.map(u32::from))?;
            }
            11 => {
                let source_size = size.map(|axis| axis + rng.usize(1..3));
                let source = Self::new(queue, rng, source_size)?;
                let (from, sources) = source.place(rng, size);
                written = source.get(&sources);
                self.image.copy_from(queue, region, &source.image, Region::new(from, size))?;
            }
            _ => {
                let (from, sources) = self.place(rng, size);
                let overlap = sources.iter().any(|source| positions.contains(source));
                let copied = self.image.copy_within(queue, Region::new(from, size), origin);
                written = self.get(if copied.is_ok() { &sources } else { &positions });
                match copied {
                    copied if overlap => refused(copied, "overlap"),
                    copied => copied?,
                }
            }
        }
        positions.iter().zip(written).for_each(|(position, pixel)| self.model[*position] = pixel);
        assert_eq!(self.image.to_vec(queue)?, self.model, "{about}");
        Ok(())
    }
}

/// Runs random commands on an image that holds `model`.
pub(super) fn exercise<K: ImageKind<Axes = [usize; N]>, const N: usize>(
    queue: &Queue,
    rng: &mut Rng,
    image: Image<Pixel, K>,
    model: Vec<Pixel>,
) -> Result<Vec<Pixel>> {
    let mut pair = Pair { image, model };
    (0..60).try_for_each(|_| pair.step(queue, rng)).map(|()| pair.model)
}

fn agrees<K: ImageKind<Axes = [usize; N]>, const N: usize>() -> Result<()> {
    let (queue, mut rng) = (Queue::best()?, Rng::with_seed(0xC1AD));
    for most in [1, 2, 3, 5, 5, 9, 9, 12] {
        let size = array::from_fn(|_| rng.usize(1..=most));
        let Pair { image, model } = Pair::<K>::new(&queue, &mut rng, size)?;
        exercise(&queue, &mut rng, image, model)?;
    }
    if copies_with_buffers::<K>() { outlives_its_handles::<K, N>(&queue) } else { Ok(()) }
}

/// Images that are dropped while their commands wait still do their part.
fn outlives_its_handles<K: ImageKind<Axes = [usize; N]>, const N: usize>(queue: &Queue) -> Result<()> {
    let mut result = Buffer::zeroed(queue, 1 << N)?;
    {
        let new = || Image::<Pixel, K>::zeroed(queue, BYTES, [2; N]);
        let (mut first, mut second, mut third) = (new()?, new()?, new()?);
        first.fill(queue, .., [1_u32, 2, 3, 4])?;
        second.copy_from(queue, .., &first, ..)?;
        second.copy_to_buffer(queue, .., &mut result, ..)?;
        third.copy_from_buffer(queue, .., &result, ..)?;
    }
    assert_eq!(result.to_vec(queue)?, vec![[1, 2, 3, 4]; 1 << N]);
    Ok(())
}

macro_rules! kinds {
    ($($test:ident: $kind:ty, $axes:literal;)*) => {$(
        #[test]
        #[ignore = "needs an OpenCL driver"]
        fn $test() -> Result<()> {
            agrees::<$kind, $axes>()
        }
    )*};
}

kinds! {
    a_1d_image: D1, 1;
    a_1d_buffer_image: D1Buffer, 1;
    a_1d_array: D1Array, 2;
    a_2d_image: D2, 2;
    a_2d_array: D2Array, 3;
    a_3d_image: D3, 3;
}
