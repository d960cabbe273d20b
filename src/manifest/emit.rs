//! Values as YAML.
