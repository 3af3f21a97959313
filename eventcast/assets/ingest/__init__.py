"""Files and live services to headlines, tweets and prices."""
