"""A match that is played in a worker as it is watched, and can be rewound and changed. It knows no window."""
