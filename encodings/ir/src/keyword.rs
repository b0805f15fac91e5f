//! Macros for enums and bit sets whose members are spelled as keywords.

/// Declares an enum together with the spelling of each member.
macro_rules! keywords {
    ($(#[$doc:meta])* $vis:vis enum $name:ident {
        $($(#[$member_doc:meta])* $member:ident = $text:literal,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $vis enum $name {
            $($(#[$member_doc])* $member,)*
        }

        impl $name {
            /// Every member.
            pub const ALL: &[Self] = &[$(Self::$member,)*];

            /// The member that is spelled `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$member),)*
                    _ => None,
                }
            }

            /// The spelling in IR.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$member => $text,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

/// Declares a bit set together with the spelling of each member and of some unions.
macro_rules! keyword_set {
    ($(#[$doc:meta])* pub struct $name:ident {
        $($(#[$member_doc:meta])* $member:ident = $bits:literal $text:literal,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The empty set.
            pub const NONE: Self = Self(0);
            $($(#[$member_doc])* pub const $member: Self = Self($bits);)*
            const NAMED: &[(Self, &str)] = &[$((Self::$member, $text),)*];

            /// The set that is spelled `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$member),)*
                    _ => None,
                }
            }

            /// The set of all members.
            pub fn known() -> Self {
                Self(0 $(| $bits)*)
            }

            /// Whether all of `other` is in the set.
            pub fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether any of `other` is in the set.
            pub fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// Whether the set has no member.
            pub fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// The set less the members of `other`.
            pub fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            /// Each member, as a set of one.
            pub fn iter(self) -> impl Iterator<Item = Self> {
                (0..u32::BITS).map(|bit| Self(1 << bit)).filter(move |&one| self.contains(one))
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = Self;
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let name_of = |set| Self::NAMED.iter().find(|named| named.0 == set).map(|named| named.1);
                match name_of(*self) {
                    Some(name) => f.write_str(name),
                    None => f.write_str(&self.iter().filter_map(name_of).collect::<Vec<_>>().join(" ")),
                }
            }
        }
    };
}
