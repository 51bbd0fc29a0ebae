//! Option values that several commands share.

use clap::ValueEnum;
use skewboost::boost;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Balancing {
    /// All of λ goes into the first round, as in plain AdaBoost
    None,
    /// Each round gets the same share
    ViolaJones,
    /// Each round's share also evens out the classes
    PhamCham,
}

impl From<Balancing> for boost::Balancing {
    fn from(balancing: Balancing) -> Self {
        match balancing {
            Balancing::None => Self::None,
            Balancing::ViolaJones => Self::ViolaJones,
            Balancing::PhamCham => Self::PhamCham,
        }
    }
}

impl From<boost::Balancing> for Balancing {
    fn from(balancing: boost::Balancing) -> Self {
        match balancing {
            boost::Balancing::None => Self::None,
            boost::Balancing::ViolaJones => Self::ViolaJones,
            boost::Balancing::PhamCham => Self::PhamCham,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Method {
    /// Graded votes, taken in small steps
    Gentle,
    /// Votes of +1 or -1, as in AdaBoost
    Discrete,
    /// Votes of +1 or -1, fitted to the squared error
    LeastSquares,
}

impl From<Method> for boost::Method {
    fn from(method: Method) -> Self {
        match method {
            Method::Gentle => Self::Gentle,
            Method::Discrete => Self::Discrete,
            Method::LeastSquares => Self::LeastSquares,
        }
    }
}
