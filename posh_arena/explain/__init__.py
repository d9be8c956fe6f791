"""Why a plan did what it did, from the values that its recording holds and no others."""
