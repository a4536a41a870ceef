<?xml version="1.0" encoding="US-ASCII"?>
<dblp>
<article key="journals/sand/Ash20" mdate="2021-01-01">
<author>Kim Ash</author><title>Sifting gravel.</title><year>2020</year><journal>Sand Lett.</journal><volume>1</volume>
</article>
</dblp>
