use yew::prelude::*;

/// Whether something, such as a dialog, is showing.
#[derive(Clone, PartialEq)]
pub struct Switch(UseStateHandle<bool>);

impl Switch {
    pub fn is_on(&self) -> bool {
        *self.0
    }

    pub fn set(&self, on: bool) {
        self.0.set(on);
    }

    /// A callback that turns it on or off.
    pub fn turn<T>(&self, on: bool) -> Callback<T> {
        let state = self.0.setter();
        Callback::from(move |_| state.set(on))
    }
}

#[hook]
pub fn use_switch() -> Switch {
    Switch(use_state_eq(|| false))
}

/// A callback that stores its argument in a state.
pub fn setter<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let state = state.setter();
    Callback::from(move |value| state.set(value))
}
