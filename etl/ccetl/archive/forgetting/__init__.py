"""Works out what `forget` is to remove or to mask, and sees to what lies outside the stored files."""
