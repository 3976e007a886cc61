use clad::image::{ImageBuilder, ImageMapping, ImageMappingMut};
use clad::memory::{BufferBuilder, Mapping, MappingMut, Pending, Pipe, Svm, TransferError};
use clad::setup::{ContextBuilder, QueueBuilder};
use clad::{Buffer, Context, Device, Enqueue, Error, Event, Image, Library, LoadError, Platform, Program, Queue};
use clad::{Sampler, TypedKernel, event::UserEvent, program::ProgramBuilder};

fn send<T: Send>() {}
fn both<T: Send + Sync>() {}
fn error<T: std::error::Error + Send + Sync + 'static>() {}

fn right() {
    both::<(Library, Platform, Device, Context, Queue, Program, Event, UserEvent, Sampler, Enqueue<'_>)>();
    both::<(Buffer<f32>, Image<f32>, Svm<f32>, Pipe<f32>, Pending<f32>)>();
    both::<(Mapping<'_, f32>, MappingMut<'_, f32>, ImageMapping<'_, f32>, ImageMappingMut<'_, f32>)>();
    both::<(ContextBuilder, QueueBuilder, ProgramBuilder<'_>, BufferBuilder<f32>, ImageBuilder<f32>)>();
    send::<TypedKernel<(&mut Buffer<f32>,)>>();
    (error::<Error>(), error::<LoadError>(), error::<TransferError<f32>>());
}

fn share_a_kernel() {
    both::<TypedKernel<()>>(); //~ E0277 cannot be shared
}
