"""graphsvc"""
