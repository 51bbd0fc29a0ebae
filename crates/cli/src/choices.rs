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
