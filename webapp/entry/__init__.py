"""The round being entered. It is one frozen `Draft`, and every tap is a pure function from a draft to a draft."""
