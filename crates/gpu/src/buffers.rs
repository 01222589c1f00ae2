//! Moving bytes to and from the GPU.

use std::ops::Range;

use wgpu::BufferUsages;

use crate::{Error, Gpu};

impl Gpu {
    /// A buffer of zeros that can be written and read back.
    pub(crate) fn buffer(&self, usage: BufferUsages, size: u64) -> wgpu::Buffer {
        self.new_buffer(usage | BufferUsages::COPY_SRC, size)
    }

    pub(crate) fn buffer_of(&self, usage: BufferUsages, bytes: &[u8]) -> wgpu::Buffer {
        let buffer = self.buffer(usage, bytes.len() as u64);
        self.write(&buffer, 0, bytes);
        buffer
    }

    fn new_buffer(&self, usage: BufferUsages, size: u64) -> wgpu::Buffer {
        let (usage, size) = (usage | BufferUsages::COPY_DST, size.next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT));
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    /// WebGPU writes whole words, so the last is padded with zeros.
    pub(crate) fn write(&self, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) {
        let (words, rest) = bytes.split_at(bytes.len() & !3);
        self.queue.write_buffer(buffer, offset, words);
        if !rest.is_empty() {
            let mut last = [0; 4];
            last[..rest.len()].copy_from_slice(rest);
            self.queue.write_buffer(buffer, offset + words.len() as u64, &last);
        }
    }

    /// Waits for what was submitted, then shows `look` the ranges, one after another. Each is of whole words.
    pub(crate) async fn read<T>(
        &self,
        ranges: &[(&wgpu::Buffer, Range<u64>)],
        look: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Error> {
        let (sender, mapped) = futures_channel::oneshot::channel();
        let copy = || {
            let size = ranges.iter().map(|(_, range)| range.end - range.start).sum();
            let staging = self.new_buffer(BufferUsages::MAP_READ, size);
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut offset = 0;
            for (buffer, range) in ranges {
                encoder.copy_buffer_to_buffer(buffer, range.start, &staging, offset, range.end - range.start);
                offset += range.end - range.start;
            }
            self.queue.submit([encoder.finish()]);
            staging.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
            staging
        };
        let staging = self.checked(copy).await?;
        let lost = |detail: String| self.check_not_lost().err().unwrap_or(Error::Lost(detail));
        // A browser does this by itself.
        if cfg!(not(target_family = "wasm")) {
            self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| lost(error.to_string()))?;
        }
        mapped.await.map_err(|error| lost(error.to_string()))?.map_err(|error| lost(error.to_string()))?;
        let seen = look(&staging.get_mapped_range(..).map_err(|error| lost(error.to_string()))?);
        staging.destroy();
        Ok(seen)
    }
}
