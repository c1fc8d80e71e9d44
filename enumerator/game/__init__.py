"""The stage game: its payoffs, trees and assumptions."""
