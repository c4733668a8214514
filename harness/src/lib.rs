//! Internal to optwitness: optimizers under test, campaigns, findings and the reducer.
