# Both Applications are gone.
