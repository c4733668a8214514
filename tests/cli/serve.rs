//! `optwitness serve`
