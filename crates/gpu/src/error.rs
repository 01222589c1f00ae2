//! What can go wrong with the GPU itself.

use lanelab_message::{Message, message};

use crate::Gpu;

/// The texts inside are the driver's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    InsecureOrigin,
    NoWebGpu,
    NoAdapter,
    NotOpened(String),
    Lost(String),
    Rejected(String),
    OutOfMemory,
    TooMuchMemory { bytes: u64, limit: u64 },
    NoSubgroups,
}

impl Error {
    pub fn message(&self) -> Message {
        match self {
            Self::InsecureOrigin => message!("gpu-insecure-origin"),
            Self::NoWebGpu => message!("gpu-no-webgpu"),
            Self::NoAdapter if cfg!(target_family = "wasm") => message!("gpu-no-browser-adapter"),
            Self::NoAdapter => message!("gpu-no-adapter"),
            Self::NotOpened(detail) => message!("gpu-not-opened", detail = detail.as_str()),
            Self::Lost(detail) => message!("gpu-lost", detail = detail.as_str()),
            Self::Rejected(detail) => message!("gpu-rejected", detail = detail.as_str()),
            Self::OutOfMemory => message!("gpu-out-of-memory"),
            Self::TooMuchMemory { bytes, limit } => {
                message!("gpu-too-much-memory", needed = bytes.div_ceil(1 << 20), limit = limit >> 20)
            }
            Self::NoSubgroups => message!("gpu-no-subgroups"),
        }
    }
}

impl Gpu {
    /// Makes some calls of wgpu, and waits to hear whether they failed.
    pub(crate) async fn checked<T>(&self, calls: impl FnOnce() -> T) -> Result<T, Error> {
        let (result, error) = self.watched(calls).await?;
        error.map_or(Ok(result), Err)
    }

    /// The same, but keeps what the calls made even if they failed.
    pub(crate) async fn watched<T>(&self, calls: impl FnOnce() -> T) -> Result<(T, Option<Error>), Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        self.check_not_lost()?;
        let [validation, internal, memory] =
            [Validation, Internal, OutOfMemory].map(|e| self.device.push_error_scope(e));
        let result = calls();
        let (memory, internal, validation) = (memory.pop(), internal.pop(), validation.pop());
        let error = memory.await.or(internal.await).or(validation.await);
        self.check_not_lost()?;
        let error = error.map(|error| match error {
            wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory,
            _ => Error::Rejected(error.to_string().trim().to_owned()),
        });
        Ok((result, error))
    }

    pub(crate) fn check_not_lost(&self) -> Result<(), Error> {
        // Natively the news arrives only with a poll, whose own result adds nothing to it.
        self.device.poll(wgpu::PollType::Poll).ok();
        self.lost.get().map_or(Ok(()), |reason| Err(Error::Lost(reason.clone())))
    }
}
