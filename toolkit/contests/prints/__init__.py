"""Whose fingerprint is this?"""
